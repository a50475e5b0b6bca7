target_sources(flacuda_objects PRIVATE cpu.c dispatch.c search.c split.c workspace.c)

# Compiles the routines for one instruction set. cpu_encode masks floating-point traps.
function(add_cpu_routines isa)
  target_sources(flacuda_objects PRIVATE isa_${isa}.c)
  set_source_files_properties(isa_${isa}.c TARGET_DIRECTORY flacuda_objects
                              PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;${ARGN}")
endfunction()

add_cpu_routines(plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_cpu_routines(avx2 -mavx2 -mfma -mbmi2)
  add_cpu_routines(avx512 -mavx512vl -mavx512bw -mavx512dq -mfma -mbmi2 -mprefer-vector-width=512)
endif()
