target_sources(flacuda_objects PRIVATE
  buffer.c
  clips.c
  device.c
  driver.c
  encode_launch.c
  encode_scratch.c
  image.c
  lane.c
  stopwatch.c
)
