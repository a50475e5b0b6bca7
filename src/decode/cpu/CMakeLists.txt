target_sources(flacuda_objects PRIVATE decoder.c)

# Compiles the stages for one instruction set.
function(add_decoder_stages isa)
  target_sources(flacuda_objects PRIVATE isa_${isa}.c)
  set_source_files_properties(isa_${isa}.c TARGET_DIRECTORY flacuda_objects
                              PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

add_decoder_stages(plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(scalar -mbmi2 -mlzcnt -mmovbe) # every processor with the first has the others
  add_decoder_stages(avx2 -mavx2 -mfma ${scalar})
  add_decoder_stages(avx512 -mavx512vl -mavx512bw -mavx512dq -mfma ${scalar})
endif()
