target_sources(flacuda_objects PRIVATE
  cue_block.c cue_cuts.c cue_parser.c cue_sheet.c flac_tags.c gain_tags.c
  id3.c id3_genres.c id3v1.c id3v2.c id3v2_frames.c id3v2_names.c tag_text.c tags.c)
