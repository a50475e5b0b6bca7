pkg_check_modules(FLACUDA_JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)

set(system_sources clock.c files.c process.c terminal.c wildcards.c)
list(TRANSFORM system_sources PREPEND os/${FLACUDA_SYSTEM}/)

# All but main(), so that the benchmark and the tests can use parts of it.
add_library(flacuda_command_parts STATIC
  allocate.c command_line.c devices.c file_list.c folder_search.c health.c help.c identities.c
  json.c messages.c metadata.c music.c name_list.c options.c passed_over.c paths.c report.c
  round_trip.c self_test.c small_files.c sniff.c summary.c text.c values.c walk.c ${system_sources})
# A wheel holds the shared library anyway, and the kernels are too large to hold twice.
set(library $<IF:$<BOOL:${SKBUILD}>,flacuda_shared,flacuda_static>)
target_link_libraries(flacuda_command_parts PUBLIC ${library} PkgConfig::FLACUDA_JANSSON
  ${FLACUDA_LIBRARIES})
set_source_files_properties(self_test.c PROPERTIES
  COMPILE_DEFINITIONS "SYSTEM_NAME=\"${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}\"")

add_executable(flacuda_command main.c)
set_target_properties(flacuda_command PROPERTIES OUTPUT_NAME flacuda)
target_link_libraries(flacuda_command PRIVATE flacuda_command_parts)

if(WIN32)
  # The command must read a path just as the library does, so it compiles the same code for that.
  set(borrowed native_path.c path.c status.c wide.c)
  list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/src/os/windows/)
  target_sources(flacuda_command_parts PRIVATE ${borrowed})
  target_include_directories(flacuda_command_parts PRIVATE ${PROJECT_SOURCE_DIR}/src)
  add_library(flacuda_command_start OBJECT os/windows/start.c)
  target_include_directories(flacuda_command_start PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_options(flacuda_command_start INTERFACE -municode)
  target_link_libraries(flacuda_command PRIVATE flacuda_command_start)
endif()

if(FLACUDA_INSTALL)
  install(TARGETS flacuda_command)
  install(FILES flacuda.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion/flacuda.bash RENAME flacuda
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES completion/flacuda.zsh RENAME _flacuda
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()
