target_sources(flacuda_objects PRIVATE plan.c)
