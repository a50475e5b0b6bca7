# tools/scripts/dependencies copies these files to the folder of a target's libraries, and they are
# used from there.
set(FLACUDA_PREFIX ${CMAKE_CURRENT_LIST_DIR}/prefix)
list(APPEND CMAKE_FIND_ROOT_PATH ${FLACUDA_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_PREFIX_PATH ${FLACUDA_PREFIX})
set(ENV{PKG_CONFIG_LIBDIR} ${FLACUDA_PREFIX}/lib/pkgconfig)
unset(ENV{PKG_CONFIG_PATH})
set(PKG_CONFIG_ARGN --static)
