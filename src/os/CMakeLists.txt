target_sources(flacuda_objects PRIVATE access.c charset.c processors.c thread.c wait.c)
