add_subdirectory(flacuda)
add_subdirectory(bench)
