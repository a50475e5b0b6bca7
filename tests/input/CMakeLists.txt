flacuda_add_test(metadata metadata.c)
foreach(topic layouts repairs refusals tags flac programs foreign)
  flacuda_add_pytest(input_${topic} test_${topic}.py)
endforeach()
