target_sources(flacuda_objects PRIVATE
  posix/access.c posix/attributes.c posix/charset.c posix/error.c posix/file.c posix/folder.c
  posix/library.c posix/lock.c posix/names.c posix/pages.c posix/pipe.c posix/processors.c
  posix/status.c posix/thread.c source.c)
