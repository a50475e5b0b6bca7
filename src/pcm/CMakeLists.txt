target_sources(flacuda_objects PRIVATE arrays.c md5.c speakers.c values.c)
