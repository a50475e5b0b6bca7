# A test's label is its folder's name, so `ctest -L engine` runs one folder. Words after a pytest's
# file add labels; `ctest -LE slow` leaves out those that build the project again or start a cluster.

add_library(test_support STATIC decode.c ${PROJECT_SOURCE_DIR}/testdata/signals.c)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src
                           ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_support PUBLIC PkgConfig::FLACUDA_DEPS)

# flacuda_add_test(name source...): a C test that may call the library's insides.
function(flacuda_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE flacuda_objects test_support)
  add_test(NAME ${name} COMMAND test_${name})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${folder})
endfunction()

# Building needs no Python. Without it, or without pytest, these tests fail and say why.
find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  set(Python3_EXECUTABLE python3)
endif()

# flacuda_add_pytest(name file [label...]): a Python test of the build. $FLACUDA names the command.
function(flacuda_add_pytest name file)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -m pytest -q -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(modules ${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}:${PROJECT_BINARY_DIR}/python)
  set_tests_properties(${name} PROPERTIES
    LABELS "${folder};${ARGN}"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in " # nothing passed or failed
    ENVIRONMENT "FLACUDA=${PROJECT_BINARY_DIR}/flacuda;PYTHONPATH=${modules}")
endfunction()

if(WIN32)
  add_subdirectory(windows)
  return()
endif()
foreach(folder decode gpu streams backend input output fuzz engine files albums command package python docs)
  add_subdirectory(${folder})
endforeach()
