add_library(frame_writer STATIC frame_writer.c subframe_writer.c)
target_include_directories(frame_writer PUBLIC .)
target_link_libraries(frame_writer PUBLIC test_support)

add_library(frame_checks STATIC decoders.c libflac_frame.c mending.c wide_decoder.c)
target_link_libraries(frame_checks PUBLIC frame_writer)
# Its vectors are wider than its instruction set's, but pass only between its own functions.
set_source_files_properties(wide_decoder.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)

foreach(name crc damaged_frames frame_rules sound_frames)
  flacuda_add_test(${name} ${name}.c)
  target_link_libraries(test_${name} PRIVATE frame_checks)
endforeach()

add_executable(bench_decoder bench_decoder.c)
target_link_libraries(bench_decoder PRIVATE flacuda_objects test_support)
