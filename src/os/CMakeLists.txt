target_sources(flacuda_objects PRIVATE
  access.c charset.c library.c lock.c pages.c processors.c thread.c wait.c)
