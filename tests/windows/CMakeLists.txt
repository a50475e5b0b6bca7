# The tests of a build for Windows, which .ci/windows runs under Wine.
set(FLACUDA_WINDOWS_PYTHON "" CACHE FILEPATH "A python.exe that has NumPy and pytest")
set(tests ${PROJECT_SOURCE_DIR}/tests)

# ---- In C ----

flacuda_add_test(access_lists access_lists.c)
flacuda_add_test(paths paths.c)
flacuda_add_test(code_pages code_pages.c)
flacuda_add_test(golden ${tests}/backend/golden.c ${tests}/backend/cases.c ${tests}/backend/encode.c)
flacuda_add_test(text ${tests}/input/text.c)
foreach(name api layouts md5 streaming)
  flacuda_add_test(engine_${name} ${tests}/engine/${name}.c ${tests}/engine/support.c)
endforeach()

# ---- On the stand-in GPU ----

add_subdirectory(${tests}/gpu/stand_in stand_in)

# The program lies beside nvcuda.dll, and so loads it.
function(add_stand_in_program name)
  add_executable(${name} ${ARGN} ${tests}/gpu/stand_in/fat_binary.c)
  target_link_libraries(${name} PRIVATE flacuda_objects test_support)
  target_link_options(${name} PRIVATE LINKER:--wrap=gpu_fat_binary)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in)
  add_dependencies(${name} stand_in)
endfunction()

add_stand_in_program(test_golden_gpu ${tests}/backend/golden_gpu.c ${tests}/backend/cases.c
                     ${tests}/backend/encode.c)
add_test(NAME golden_gpu_on_stand_in COMMAND test_golden_gpu)
set_tests_properties(golden_gpu_on_stand_in PROPERTIES ENVIRONMENT FLACUDA_STAND_IN=none)

add_stand_in_program(flacuda_on_stand_in ${PROJECT_SOURCE_DIR}/tools/flacuda/main.c)
target_link_libraries(flacuda_on_stand_in PRIVATE flacuda_command_start flacuda_command_parts)

# ---- The Linux command's tests, from Linux's Python ----

set(modules ${tests} ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
list(JOIN modules : modules)

foreach(program flacuda_command flacuda_on_stand_in)
  file(GENERATE OUTPUT ${program}/flacuda
       CONTENT "#!/bin/sh\nexec wine '$<TARGET_FILE:${program}>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()

# add_pytest_of(name program argument...)
function(add_pytest_of name program)
  set(launcher ${CMAKE_CURRENT_BINARY_DIR}/${program}/flacuda)
  add_test(NAME ${name} WORKING_DIRECTORY ${tests}
           COMMAND ${Python3_EXECUTABLE} -m pytest -q -p no:cacheprovider -p under_wine ${ARGN})
  set_tests_properties(${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
    ENVIRONMENT "FLACUDA=${launcher};PYTHONPATH=${modules}")
endfunction()

add_pytest_of(command_on_stand_in flacuda_on_stand_in gpu/test_stand_in.py)
set_property(TEST command_on_stand_in APPEND PROPERTY ENVIRONMENT FLACUDA_STAND_IN=none)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${tests} ${tests}/albums/test_*.py
     ${tests}/command/test_*.py ${tests}/files/test_*.py ${tests}/input/test_*.py
     ${tests}/output/test_*.py)
list(REMOVE_ITEM files albums/test_encode_files.py) # which is about the package
foreach(file IN LISTS files)
  string(REGEX REPLACE "/test_(.*)\\.py" "_\\1" name ${file})
  add_pytest_of(${name} flacuda_command ${file})
endforeach()

# ---- From Windows' Python ----

function(add_windows_pytest name)
  add_test(NAME ${name} WORKING_DIRECTORY ${tests}
           COMMAND wine ${FLACUDA_WINDOWS_PYTHON} -X utf8 -m pytest -q -p no:cacheprovider
                   -o "pythonpath=tests . ${PROJECT_BINARY_DIR}/python" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLACUDA=Z:$<TARGET_FILE:flacuda_command>)
endfunction()

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${tests} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "/test_(.*)\\.py" "_\\1" name ${file})
  add_windows_pytest(${name} ${file})
endforeach()

# The package's library finds its own dependencies only in its folder.
file(CREATE_LINK ${FLACUDA_PREFIX}/bin/libsndfile-flacuda.dll
     ${PROJECT_BINARY_DIR}/python/flacuda/libsndfile-flacuda.dll SYMBOLIC)
foreach(topic arrays decoding files folders reading writing)
  add_windows_pytest(python_${topic} python/test_${topic}.py)
endforeach()

# Wine has no EFS, so one file of tests gets a command with a stand-in for it.
add_executable(flacuda_with_efs ${PROJECT_SOURCE_DIR}/tools/flacuda/main.c efs.c)
target_link_libraries(flacuda_with_efs PRIVATE flacuda_command_start flacuda_command_parts)
target_link_options(flacuda_with_efs PRIVATE
  LINKER:--wrap=__imp_CreateFileW,--wrap=__imp_GetFileInformationByHandleEx)
set_tests_properties(windows_encryption PROPERTIES
  ENVIRONMENT FLACUDA=Z:$<TARGET_FILE:flacuda_with_efs>)
