pkg_check_modules(FLACUDA_JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)

add_executable(flacuda_command
  allocate.c command_line.c file_list.c folder_search.c health.c help.c json.c main.c messages.c
  metadata.c name_list.c options.c passed_over.c paths.c report.c small_files.c sniff.c summary.c
  text.c values.c walk.c os/clock.c os/files.c os/process.c)
set_target_properties(flacuda_command PROPERTIES OUTPUT_NAME flacuda)
target_link_libraries(flacuda_command PRIVATE flacuda_static PkgConfig::FLACUDA_JANSSON
  PkgConfig::FLACUDA_DEPS ${CMAKE_DL_LIBS})

if(FLACUDA_INSTALL)
  install(TARGETS flacuda_command)
  install(FILES flacuda.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion/flacuda.bash RENAME flacuda
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES completion/flacuda.zsh RENAME _flacuda
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()
