target_sources(flacuda_objects PRIVATE api.c)
