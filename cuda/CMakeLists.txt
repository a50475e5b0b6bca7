# Compiles kernels.cu to one fat binary, which src/gpu/fat_binary.c embeds. Sets the global property
# FLACUDA_HAS_KERNELS if it does.
set(FLACUDA_CUDA_ARCHITECTURES "" CACHE STRING
    "Compute capabilities to compile for, such as 86;90. Empty: those of this machine's GPUs")
set(FLACUDA_FAT_BINARY "" CACHE FILEPATH
    "The kernels.fatbin of another build with the same sources, nvcc and architectures")

if(NOT FLACUDA_CUDA)
  message(STATUS "flacuda: FLACUDA_CUDA is off, so this build has the CPU back end alone")
  return()
endif()
find_program(FLACUDA_NVCC nvcc HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda /opt/cuda
             PATH_SUFFIXES bin DOC "The CUDA compiler")
if(NOT FLACUDA_NVCC)
  message(STATUS "flacuda: nvcc was not found, so this build has the CPU back end alone. "
                 "For the GPU, install the CUDA toolkit or set FLACUDA_NVCC.")
  return()
endif()

set(compile ${FLACUDA_NVCC} --fatbin --std=c++17)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND compile --compiler-bindir ${CMAKE_CUDA_HOST_COMPILER})
endif()

# Each nvcc works with only some versions of the host's C++ compiler and of its headers.
set(trial ${CMAKE_CURRENT_BINARY_DIR}/trial)
file(WRITE ${trial}.cu "#include <type_traits>\n__global__ void trial() {}\n")
execute_process(COMMAND ${compile} -o ${trial}.fatbin ${trial}.cu
                RESULT_VARIABLE result OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
if(NOT result EQUAL 0)
  string(REGEX REPLACE "([^\n]+)" "  \\1" complaint "${complaint}")
  message(WARNING
    "flacuda: nvcc cannot compile here, so this build has the CPU back end alone. The usual cause "
    "is a C++ compiler that is too new for it. For the GPU, name one that it supports, as in "
    "-DCMAKE_CUDA_HOST_COMPILER=g++-12, or install a later CUDA toolkit.\n"
    "${FLACUDA_NVCC} failed (${result}):\n${complaint}")
  return()
endif()

execute_process(COMMAND ${FLACUDA_NVCC} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "release ([0-9]+)\\.[0-9]+" release "${banner}")
set(cuda_major ${CMAKE_MATCH_1})

set(architectures ${FLACUDA_CUDA_ARCHITECTURES})
if(NOT architectures)
  include(architectures.cmake)
  default_architectures(architectures)
endif()
list(SORT architectures COMPARE NATURAL)
list(GET architectures 0 oldest)

# The driver compiles the oldest one's PTX for any later GPU that has no code of its own here.
# There is no --compress-mode, since drivers before 550 read only CUDA 12's default.
set(flags -gencode=arch=compute_${oldest},code=compute_${oldest})
foreach(architecture IN LISTS architectures)
  list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()

if(FLACUDA_FAT_BINARY)
  set(fat_binary ${FLACUDA_FAT_BINARY})
else()
  set(fat_binary ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
  add_custom_command(
    OUTPUT ${fat_binary}
    # A fused multiply-add that the source did not ask for would change the output's bytes.
    COMMAND ${compile} --fmad=false --threads 0 ${flags}
            -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/src
            -I${PROJECT_SOURCE_DIR}/include -MD -MF ${fat_binary}.d
            -o ${fat_binary} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu
    DEPENDS kernels.cu
    DEPFILE ${fat_binary}.d
    COMMENT "Compiling the CUDA kernels, which takes minutes"
    VERBATIM)
  add_custom_target(flacuda_kernels DEPENDS ${fat_binary})
  add_dependencies(flacuda_objects flacuda_kernels)
endif()

set_source_files_properties(${PROJECT_SOURCE_DIR}/src/gpu/fat_binary.c
  TARGET_DIRECTORY flacuda_objects PROPERTIES
  OBJECT_DEPENDS ${fat_binary}
  COMPILE_DEFINITIONS
    "FAT_BINARY_PATH=\"${fat_binary}\";CUDA_MAJOR=${cuda_major};OLDEST_CAPABILITY=${oldest}")
set_property(GLOBAL PROPERTY FLACUDA_HAS_KERNELS TRUE)
list(JOIN architectures ", " architectures)
message(STATUS "flacuda: CUDA ${release}, kernels for compute capability ${architectures}")
