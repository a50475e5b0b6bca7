flacuda_add_test(round_trip round_trip.c cases.c encode.c)
flacuda_add_test(routines routines.c cases.c)
flacuda_add_test(golden golden.c cases.c encode.c)
flacuda_add_gpu_test(golden_gpu golden_gpu.c cases.c encode.c)
flacuda_add_pytest(sizes test_sizes.py)

add_executable(bench_kernels bench_kernels.c)
target_link_libraries(bench_kernels PRIVATE flacuda_objects test_support)
