cmake_minimum_required(VERSION 3.22)

file(STRINGS include/flacuda.h version_line REGEX "#define FLACUDA_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(flacuda VERSION ${version} DESCRIPTION "A FLAC codec for NVIDIA GPUs and CPUs" LANGUAGES C)

option(FLACUDA_CUDA "Build the CUDA back end if nvcc is found" ON)
option(FLACUDA_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(FLACUDA_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(FLACUDA_WERROR "Make warnings errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
# A fused multiply-add that the source did not ask for would change the output's bytes.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off $<$<BOOL:${FLACUDA_WERROR}>:-Werror>)
include(GNUInstallDirs)

# The side of src/os and tools/flacuda/os to build.
if(WIN32)
  set(FLACUDA_SYSTEM windows)
  # GCC cannot align Windows' stack for AVX, and yet spills to it as if it had.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  add_compile_definitions(WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1)
  add_link_options(LINKER:--stack,8388608) # as on Linux
  set(system_libraries ntdll)
else()
  set(FLACUDA_SYSTEM posix)
endif()

# The installed flacuda.pc and CMake package repeat this list.
set(FLACUDA_MODULES flac ogg sndfile libebur128 zlib)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FLACUDA_DEPS REQUIRED IMPORTED_TARGET ${FLACUDA_MODULES})
set(FLACUDA_LIBRARIES PkgConfig::FLACUDA_DEPS Threads::Threads m ${CMAKE_DL_LIBS}
                      ${system_libraries})

# flacuda_add_isa(isa option...): compiles the calling folder's isa_NAME.c with these options.
function(flacuda_add_isa isa)
  target_sources(flacuda_objects PRIVATE isa_${isa}.c)
  set_source_files_properties(isa_${isa}.c TARGET_DIRECTORY flacuda_objects
                              PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

# Each folder adds its sources to this; tests link it to reach the library's insides.
add_library(flacuda_objects OBJECT)
target_include_directories(flacuda_objects PUBLIC include src)
target_link_libraries(flacuda_objects PUBLIC ${FLACUDA_LIBRARIES})
foreach(folder src/base src/os src/format src/pcm src/encode/model src/encode/cpu src/decode
        src/decode/cpu cuda src/gpu
               src/tags src/container src/engine src/files src/api)
  add_subdirectory(${folder})
endforeach()
include(cmake/Libraries.cmake)

add_subdirectory(tools)
add_subdirectory(python)
if(FLACUDA_INSTALL)
  include(cmake/Install.cmake)
endif()
if(FLACUDA_TESTS)
  enable_testing()
  add_subdirectory(examples)
  if(NOT WIN32) # these use the C library of Linux
    add_subdirectory(tools/scripts)
  endif()
  add_subdirectory(tests)
endif()
