add_library(frame_writer STATIC frame_writer.c subframe_writer.c)
target_include_directories(frame_writer PUBLIC .)
target_link_libraries(frame_writer PUBLIC test_support)

function(flacuda_add_frame_test name)
  flacuda_add_test(${name} ${name}.c ${ARGN})
  target_link_libraries(test_${name} PRIVATE frame_writer)
endfunction()

flacuda_add_frame_test(sound_frames)
