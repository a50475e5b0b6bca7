target_sources(flacuda_objects PRIVATE
  block_list.c channel_mask.c comment.c crc.c limits.c merge.c picture.c picture_facts.c
  seek_table.c stream_header.c streaminfo.c tag_array.c text.c)
