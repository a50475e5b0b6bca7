target_sources(flacuda_objects PRIVATE
  flac_tags.c id3.c id3_frames.c id3_genres.c id3_names.c id3v1.c id3v2.c tag_text.c tags.c)
