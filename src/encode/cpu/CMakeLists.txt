target_sources(flacuda_objects PRIVATE contests.c cpu.c dispatch.c search.c split.c workspace.c)

set(no_traps -fno-trapping-math) # cpu_encode masks floating-point traps
flacuda_add_isa(plain ${no_traps})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  flacuda_add_isa(avx2 ${no_traps} -mavx2 -mfma -mbmi2)
  flacuda_add_isa(avx512 ${no_traps} -mavx512vl -mavx512bw -mavx512dq -mfma -mbmi2
                  -mprefer-vector-width=512)
endif()
