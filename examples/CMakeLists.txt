# Builds alone against an installed flacuda, or as part of a project that already has the target.
cmake_minimum_required(VERSION 3.22)
project(flacuda_examples C)

if(NOT TARGET flacuda::flacuda)
  find_package(flacuda 0.2 REQUIRED)
endif()

foreach(example encode_buffer encode_stream encode_files decode_stream)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE flacuda::flacuda)
endforeach()
