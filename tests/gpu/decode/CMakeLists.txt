set(support rig.c frame_list.c ../caller.c ../../engine/support.c)

foreach(test frames edges mutants exports)
  flacuda_add_gpu_test(gpu_decode_${test} ${test}.c ${support})
endforeach()
flacuda_add_stand_in_test(gpu_decode_faults faults.c ${support})
add_executable(bench_gpu_decode bench.c ${support})

foreach(test frames edges mutants exports faults)
  target_link_libraries(test_gpu_decode_${test} PRIVATE frame_writer)
endforeach()
target_link_libraries(bench_gpu_decode PRIVATE flacuda_objects frame_writer)
