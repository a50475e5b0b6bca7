set(sources access.c attributes.c charset.c error.c file.c folder.c library.c lock.c names.c pages.c
            path.c pipe.c processors.c status.c thread.c)
if(WIN32)
  list(APPEND sources access_list.c code_pages.c error_words.c native_path.c read_only.c security.c
                      streams.c wide.c)
endif()
list(TRANSFORM sources PREPEND ${FLACUDA_SYSTEM}/)
target_sources(flacuda_objects PRIVATE ${sources} source.c)
