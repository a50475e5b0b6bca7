target_sources(flacuda_objects PRIVATE decoder.c)
