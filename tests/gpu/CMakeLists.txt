add_subdirectory(stand_in)

# flacuda_use_stand_in(test): makes a test load the stand-in for libcuda, and never skip. Its name
# should end in _on_stand_in.
function(flacuda_use_stand_in test)
  set_tests_properties(${test} PROPERTIES LABELS stand_in ENVIRONMENT_MODIFICATION
    "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/stand_in;FLACUDA_STAND_IN=set:none")
  set_property(TEST ${test} PROPERTY SKIP_RETURN_CODE)
endfunction()

# flacuda_add_stand_in_test(name source...): a C test, run as name_on_stand_in.
function(flacuda_add_stand_in_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE flacuda_objects test_support)
  add_dependencies(test_${name} stand_in)
  get_property(has_kernels GLOBAL PROPERTY FLACUDA_HAS_KERNELS)
  if(NOT has_kernels)
    target_sources(test_${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/stand_in/fat_binary.c)
    target_link_options(test_${name} PRIVATE LINKER:--wrap=gpu_fat_binary)
  endif()
  add_test(NAME ${name}_on_stand_in COMMAND test_${name})
  flacuda_use_stand_in(${name}_on_stand_in)
endfunction()

# flacuda_add_gpu_test(name source...): the same, and also run on a real GPU as name_on_gpu, with
# the label `gpu`. It exits with 77 if there is none.
function(flacuda_add_gpu_test name)
  flacuda_add_stand_in_test(${name} ${ARGN})
  add_test(NAME ${name}_on_gpu COMMAND test_${name})
  set_tests_properties(${name}_on_gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
endfunction()

flacuda_add_test(kernel_table kernel_table.c)
target_include_directories(test_kernel_table PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stand_in)
add_dependencies(test_kernel_table stand_in)

set(support caller.c ../engine/support.c)
flacuda_add_gpu_test(device_batch device_batch.c ${support})
flacuda_add_stand_in_test(gpu_faults faults.c ${support})

# These damage the GPU's memory between two kernels.
flacuda_add_gpu_test(frame_check frame_check.c ${support})
flacuda_add_gpu_test(frame_check_rules frame_check_rules.c check_rig.c ${support})
flacuda_add_gpu_test(frame_check_sweep frame_check_sweep.c check_rig.c ${support})
foreach(name frame_check frame_check_rules frame_check_sweep)
  target_link_options(test_${name} PRIVATE LINKER:--wrap=gpu_launch)
endforeach()
flacuda_add_test(checksum checksum.c)

flacuda_add_stand_in_test(passes passes.c ../engine/support.c)
target_link_options(test_passes PRIVATE LINKER:--wrap=gpu_encode_submit LINKER:--wrap=encode_launch)

flacuda_add_stand_in_test(self_test self_test.c)
target_link_libraries(test_self_test PRIVATE flacuda_command_parts)
target_link_options(test_self_test PRIVATE LINKER:--wrap=flacuda_encode_batch
                    LINKER:--wrap=flacuda_decode_batch)
add_test(NAME self_test_on_gpu COMMAND flacuda_command --self-test)
set_tests_properties(self_test_on_gpu PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no GPU was tested")

add_executable(bench_device_batch bench_device_batch.c ${support})
target_link_libraries(bench_device_batch PRIVATE flacuda_objects test_support)

add_subdirectory(decode)

get_property(has_kernels GLOBAL PROPERTY FLACUDA_HAS_KERNELS)
if(NOT has_kernels)
  add_test(NAME built_without_cuda COMMAND ${PROJECT_BINARY_DIR}/flacuda --list-devices)
  set_tests_properties(built_without_cuda PROPERTIES
    PASS_REGULAR_EXPRESSION "built without CUDA; rebuild it")
  return()
endif()

flacuda_add_pytest(command_on_stand_in test_stand_in.py)
flacuda_use_stand_in(command_on_stand_in)

cmake_path(GET FLACUDA_NVCC PARENT_PATH nvcc_folder)
find_path(FLACUDA_CUDA_INCLUDE cuda.h HINTS ${nvcc_folder}/../include)
if(FLACUDA_CUDA_INCLUDE)
  add_executable(test_driver_calls driver_calls.c)
  target_include_directories(test_driver_calls SYSTEM PRIVATE ${FLACUDA_CUDA_INCLUDE})
  target_link_libraries(test_driver_calls PRIVATE test_support)
  add_test(NAME driver_calls COMMAND test_driver_calls)
endif()
