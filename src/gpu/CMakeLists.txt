target_sources(flacuda_objects PRIVATE
  device.c
  driver.c
  image.c
)
