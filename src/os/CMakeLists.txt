target_sources(flacuda_objects PRIVATE
  posix/access.c posix/charset.c posix/library.c posix/lock.c posix/pages.c posix/processors.c
  posix/thread.c posix/wait.c)
