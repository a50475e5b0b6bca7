target_sources(flacuda_objects PRIVATE caller.c failure.c isa.c warnings.c)
