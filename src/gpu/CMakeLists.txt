target_sources(flacuda_objects PRIVATE
  clips.c
  device.c
  driver.c
  image.c
  lane.c
  launch.c
  scratch.c
  stopwatch.c
)
