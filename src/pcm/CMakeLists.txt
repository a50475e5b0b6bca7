target_sources(flacuda_objects PRIVATE
  arrays.c checksum.c export.c loudness.c md5.c md5_many.c md5_tap.c speakers.c values.c)
