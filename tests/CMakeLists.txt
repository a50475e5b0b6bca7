add_library(test_support STATIC decode.c ${PROJECT_SOURCE_DIR}/testdata/signals.c)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC PkgConfig::FLACUDA_DEPS)

# flacuda_add_test(name source...): a C test that may call the library's insides.
function(flacuda_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE flacuda_objects test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# flacuda_add_pytest(name file): a Python test of the built command, which $FLACUDA names.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
function(flacuda_add_pytest name file)
  add_test(NAME ${name} COMMAND Python3::Interpreter -m pytest -q -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "FLACUDA=${PROJECT_BINARY_DIR}/flacuda;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}")
endfunction()

foreach(folder backend input core files command gpu)
  add_subdirectory(${folder})
endforeach()
