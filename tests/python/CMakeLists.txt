foreach(topic arrays files process device)
  flacuda_add_pytest(python_${topic} test_${topic}.py)
endforeach()
flacuda_add_pytest(python_ray test_ray.py slow)
