target_sources(flacuda_objects PRIVATE contest.c plan.c)
