# A libcuda.so.1, or an nvcuda.dll, that runs the kernels on the CPU; device.h describes it.
enable_language(CXX)
set(kernel_folders ${PROJECT_SOURCE_DIR}/cuda ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
list(TRANSFORM kernel_folders PREPEND -I OUTPUT_VARIABLE include_flags)

set(kernel_list ${CMAKE_CURRENT_BINARY_DIR}/kernel_list.inc)
add_custom_command(
  OUTPUT ${kernel_list}
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -E -P -D__global__=IS_A_KERNEL ${include_flags}
          -include ${CMAKE_CURRENT_SOURCE_DIR}/shim.h -MD -MF kernels.d -MT ${kernel_list}
          -o kernels.ii -x c++ ${PROJECT_SOURCE_DIR}/cuda/kernels.cu
  COMMAND ${CMAKE_COMMAND} -DINPUT=kernels.ii -DOUTPUT=${kernel_list}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/list_kernels.cmake
  DEPENDS list_kernels.cmake
  DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/kernels.d
  COMMENT "Listing the kernels"
  VERBATIM)

add_library(stand_in SHARED
  device.cpp grid.cpp kernels.cpp memory.cpp pointers.cpp streams.cpp ${FLACUDA_SYSTEM}.cpp
  ${kernel_list})
set_target_properties(stand_in PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in)
if(WIN32)
  set_target_properties(stand_in PROPERTIES
    PREFIX nv RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in)
endif()
target_include_directories(stand_in PRIVATE ${kernel_folders} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(stand_in PRIVATE Threads::Threads)
# Sanitizers cannot follow the fibers. A misaligned access traps, as it does on a GPU.
target_compile_options(stand_in PRIVATE
  -O2 -ffp-contract=off -fno-strict-aliasing -fcf-protection=none -Wno-unknown-pragmas
  $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>
  -fno-sanitize=all -fsanitize=alignment -fsanitize-undefined-trap-on-error)
