target_sources(flacuda_objects PRIVATE arrays.c layout.c md5.c speakers.c)
