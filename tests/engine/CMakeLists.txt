foreach(name api cancel faults floats executors layouts md5 memory property quotas seek_table
             streaming streams verify verify_values)
  flacuda_add_test(engine_${name} ${name}.c support.c)
endforeach()

target_sources(test_engine_property PRIVATE conformance.c)

# These stand between the engine and what it calls.
target_link_options(test_engine_verify PRIVATE LINKER:--wrap=cpu_encode)
foreach(function cpu_encode cpu_encoder_create pages_map pages_unmap verifier_create verify_segment)
  target_link_options(test_engine_memory PRIVATE LINKER:--wrap=${function})
endforeach()
foreach(function malloc calloc realloc aligned_alloc mmap64 munmap pthread_create)
  target_link_options(test_engine_faults PRIVATE LINKER:--wrap=${function})
endforeach()
foreach(function open close name pin unpin executor_create executor_destroy encode_submit
                 encode_wait)
  target_link_options(test_engine_executors PRIVATE LINKER:--wrap=gpu_${function})
endforeach()
foreach(function fopen64 sched_getaffinity)
  target_link_options(test_engine_quotas PRIVATE LINKER:--wrap=${function})
endforeach()

# Fewer cases, since the stand-in is slow.
flacuda_add_gpu_test(engine_property_cuda property.c conformance.c support.c)
target_compile_definitions(test_engine_property_cuda PRIVATE DEFAULT_BACKEND="cuda" DEFAULT_CASES=80)

foreach(name decode_batches decode_calls decoder)
  flacuda_add_test(engine_${name} ${name}.c decoded.c support.c)
endforeach()
flacuda_add_gpu_test(engine_decode_to_device decode_batches.c decoded.c support.c ../gpu/caller.c)
target_compile_definitions(test_engine_decode_to_device PRIVATE TO_DEVICE)

add_test(NAME engine_bench COMMAND flacuda-bench --backend=cpu --megabytes=2 --clips=3 --runs=1
                                 --verify --stats)
set_tests_properties(engine_bench PROPERTIES PASS_REGULAR_EXPRESSION "2 MB in 3 clips.*warm.*verify")
