target_sources(flacuda_objects PRIVATE
  api.c batch.c device_batch.c files.c memory_track.c stats.c streaming.c)
