# The `run` script beside this file configures a build with the instrumentation that these need.
option(FLACUDA_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
if(NOT FLACUDA_FUZZ)
  return()
endif()

function(flacuda_add_fuzzer name)
  add_executable(fuzz_${name} ${name}.c ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE flacuda_objects test_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

flacuda_add_fuzzer(file reading.c)
flacuda_add_fuzzer(pipe reading.c)
flacuda_add_fuzzer(metadata)
flacuda_add_fuzzer(encoder)
flacuda_add_fuzzer(frames)
target_link_libraries(fuzz_frames PRIVATE frame_checks)
