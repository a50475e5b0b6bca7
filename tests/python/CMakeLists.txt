foreach(topic arrays current_gpu files process reading)
  flacuda_add_pytest(python_${topic} test_${topic}.py)
endforeach()
flacuda_add_pytest(python_device test_device.py gpu)
flacuda_add_pytest(python_ray test_ray.py slow)

# The shared library opens a driver, even the stand-in, only if it has kernels to give it.
get_property(has_kernels GLOBAL PROPERTY FLACUDA_HAS_KERNELS)
if(has_kernels)
  flacuda_add_pytest(python_protocols_on_stand_in test_protocols.py)
  flacuda_use_stand_in(python_protocols_on_stand_in)
  set_property(TEST python_protocols_on_stand_in APPEND PROPERTY LABELS python)
endif()
