target_sources(flacuda_objects PRIVATE failure.c)
