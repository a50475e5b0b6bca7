target_sources(flacuda_objects PRIVATE decoder.c)

flacuda_add_isa(plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(scalar -mbmi2 -mlzcnt -mmovbe) # every processor with the first has the others
  flacuda_add_isa(avx2 -mavx2 -mfma ${scalar})
  flacuda_add_isa(avx512 -mavx512vl -mavx512bw -mavx512dq -mfma ${scalar})
endif()
