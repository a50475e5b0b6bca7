target_sources(flacuda_objects PRIVATE
  batch.c clip_input.c coded_batch.c coded_stream.c context.c decode_batch.c decode_device_batch.c
  decoder.c device_batch.c errors.c files.c first_failure.c info.c measure_batch.c memory_stream.c
  metadata.c request.c settings.c small_batch.c stats.c streaming.c)
