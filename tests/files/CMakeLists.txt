flacuda_add_test(file_calls test_file_calls.c)

# It is loaded before any sanitizer's run-time library, so it must not need one.
add_library(faults MODULE faults.c)
set_target_properties(faults PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(faults PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(faults PRIVATE -fno-sanitize=all)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})

foreach(topic faults outputs access deleting resuming in_place contents libraries decoding)
  flacuda_add_pytest(files_${topic} test_${topic}.py)
  set_property(TEST files_${topic} APPEND PROPERTY ENVIRONMENT FAULTS_LIBRARY=$<TARGET_FILE:faults>)
endforeach()
