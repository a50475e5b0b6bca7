target_sources(flacuda_objects PRIVATE
  clip_input.c coded_batch.c coded_stream.c context.c decode_batch.c decode_device_batch.c decoder.c
  encode_batch.c encode_device_batch.c encoder.c errors.c files.c first_failure.c info.c
  measure_batch.c memory_stream.c metadata.c request.c settings.c small_batch.c stats.c)
