target_sources(flacuda_objects PRIVATE
  buffer.c clips.c device.c driver.c encode_job.c encode_launch.c encode_scratch.c executor.c
  image.c stopwatch.c)
