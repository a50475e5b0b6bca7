# The package loads the library from its own folder.
if(SKBUILD)
  install(FILES $<TARGET_FILE:flacuda_shared> DESTINATION flacuda RENAME libflacuda.so COMPONENT wheel)
elseif(FLACUDA_TESTS)
  # With PYTHONPATH=build/python, the sources run against this build.
  set(staged ${CMAKE_CURRENT_BINARY_DIR}/flacuda)
  file(MAKE_DIRECTORY ${staged})
  file(GLOB modules CONFIGURE_DEPENDS flacuda/*.py)
  foreach(target ${modules} ${PROJECT_BINARY_DIR}/libflacuda.so)
    cmake_path(GET target FILENAME name)
    file(CREATE_LINK ${target} ${staged}/${name} SYMBOLIC)
  endforeach()
endif()
