# The two libraries that programs link. Neither shows a symbol outside flacuda_*.

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
add_library(flacuda_shared SHARED)
target_link_libraries(flacuda_shared PRIVATE flacuda_objects)
target_link_options(flacuda_shared PRIVATE LINKER:--version-script=${exports})
# The ABI only ever grows, so the soname does not follow the version.
set_target_properties(flacuda_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports} EXPORT_NAME flacuda)

# Hidden symbols in an archive still clash with a program's own. So the objects are linked into
# one, whose internal symbols can then be made local. That takes machine code, not LTO's.
target_compile_options(flacuda_objects PRIVATE -fno-lto)
set(merged ${PROJECT_BINARY_DIR}/flacuda_merged.o)
add_custom_command(OUTPUT ${merged}
  COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:flacuda_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=flacuda_* ${merged}
  DEPENDS flacuda_objects $<TARGET_OBJECTS:flacuda_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(flacuda_static STATIC ${merged})
target_link_libraries(flacuda_static PRIVATE ${FLACUDA_LIBRARIES})
set_target_properties(flacuda_static PROPERTIES LINKER_LANGUAGE C EXPORT_NAME static)

foreach(library flacuda_shared flacuda_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME flacuda)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(flacuda::flacuda ALIAS flacuda_shared)
add_library(flacuda::static ALIAS flacuda_static)
