foreach(topic splitting sheets deleting embedding gain)
  flacuda_add_pytest(albums_${topic} test_${topic}.py)
  set_property(TEST albums_${topic} APPEND PROPERTY ENVIRONMENT FAULTS_LIBRARY=$<TARGET_FILE:faults>)
endforeach()
