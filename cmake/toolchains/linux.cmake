# conda-forge's GCC, whose programs run on glibc 2.28. The includer sets CMAKE_SYSTEM_PROCESSOR.
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
set(CMAKE_SYSTEM_NAME Linux)
set(triple ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${CMAKE_CURRENT_LIST_DIR}/compiler/bin/${triple}-gcc)
set(FLACUDA_SYSROOT ${CMAKE_CURRENT_LIST_DIR}/compiler/${triple}/sysroot)
list(APPEND CMAKE_FIND_ROOT_PATH ${FLACUDA_SYSROOT})
# Or a call that only a later glibc has would link, and the library would not load.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,-z,defs)
