target_sources(flacuda_objects PRIVATE
  buffer.c
  clips.c
  device.c
  driver.c
  image.c
  lane.c
  launch.c
  scratch.c
  stopwatch.c
)
