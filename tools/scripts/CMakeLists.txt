# The peer that bench_clips.py and bench_loading.py race.
add_library(libflac_batch MODULE libflac_batch.c libflac_decode.c threads.c)
target_link_libraries(libflac_batch PRIVATE PkgConfig::FLACUDA_DEPS Threads::Threads)
set_target_properties(libflac_batch PROPERTIES
  PREFIX "" C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
