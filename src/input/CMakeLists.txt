target_sources(flacuda_objects PRIVATE
  chunks.c container.c description.c extent.c flac.c foreign.c
  info.c input.c layout.c libsndfile.c loose_tags.c other.c other_checks.c raw.c report.c source.c
  stored.c)
target_sources(flacuda_objects PRIVATE
  flac_tags.c id3.c id3_frames.c id3_genres.c id3_names.c id3v1.c id3v2.c tag_text.c tags.c)
