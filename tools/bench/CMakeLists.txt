add_executable(flacuda-bench audio.c main.c measure.c ../flacuda/os/clock.c)
target_link_libraries(flacuda-bench PRIVATE flacuda_static PkgConfig::FLACUDA_DEPS m)
