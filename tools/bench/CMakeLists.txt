add_executable(flacuda-bench audio.c main.c measure.c)
target_link_libraries(flacuda-bench PRIVATE flacuda_command_parts)
