target_sources(flacuda_objects PRIVATE
  batch.c context.c device_batch.c errors.c files.c memory_stream.c metadata.c settings.c stats.c
  streaming.c)
