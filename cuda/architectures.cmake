# Chooses the compute capabilities to compile for where the user names none. 86 stands for 8.6.

# Those that both nvcc and the kernels support, oldest first.
function(supported_architectures result)
  set(oldest_for_kernels 61)
  execute_process(COMMAND ${FLACUDA_NVCC} --list-gpu-code OUTPUT_VARIABLE listing
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  list(SORT known COMPARE NATURAL)
  set(supported "")
  foreach(architecture IN LISTS known)
    if(architecture GREATER_EQUAL oldest_for_kernels)
      list(APPEND supported ${architecture})
    endif()
  endforeach()
  set(${result} ${supported} PARENT_SCOPE)
endfunction()

# Those of this machine's GPUs. Without a driver that works there are none.
function(present_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  RESULT_VARIABLE status OUTPUT_VARIABLE listing ERROR_QUIET TIMEOUT 30)
  set(present "")
  if(status EQUAL 0)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${listing}")
    string(REPLACE "." "" present "${present}")
  endif()
  set(${result} ${present} PARENT_SCOPE)
endfunction()

# For each GPU, the latest that it can run, since it may be newer than nvcc. With no GPU, the oldest,
# whose PTX serves every later card.
function(default_architectures result)
  supported_architectures(supported)
  present_architectures(present)
  set(chosen "")
  foreach(gpu IN LISTS present)
    set(latest "")
    foreach(architecture IN LISTS supported)
      if(architecture LESS_EQUAL gpu)
        set(latest ${architecture})
      endif()
    endforeach()
    list(APPEND chosen ${latest})
  endforeach()
  if(NOT chosen)
    list(GET supported 0 chosen)
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
