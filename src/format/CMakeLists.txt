target_sources(flacuda_objects PRIVATE
  comment.c crc.c image.c limits.c merge.c metadata.c picture.c seek_table.c stream_header.c
  streaminfo.c tag_array.c text.c)
