foreach(topic splitting sheets safety embedding gain encode_files)
  flacuda_add_pytest(albums_${topic} test_${topic}.py)
  set_property(TEST albums_${topic} APPEND PROPERTY ENVIRONMENT FAULTS_LIBRARY=$<TARGET_FILE:faults>)
endforeach()
