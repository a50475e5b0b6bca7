target_sources(flacuda_objects PRIVATE
  buffer.c clips.c decode_job.c device.c driver.c encode_check.c encode_job.c encode_launch.c
  encode_scratch.c executor.c fat_binary.c stopwatch.c)
