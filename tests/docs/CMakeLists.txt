foreach(topic examples recipes references)
  flacuda_add_pytest(docs_${topic} test_${topic}.py)
endforeach()
flacuda_add_pytest(docs_python test_python.py python)
