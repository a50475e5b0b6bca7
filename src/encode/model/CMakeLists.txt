target_sources(flacuda_objects PRIVATE plan.c ${PROJECT_SOURCE_DIR}/src/gpu/encode_check.c)
