target_sources(flacuda_objects PRIVATE
  chunks.c container.c description.c extent.c flac.c foreign.c id3.c id3_prepare.c id3_text.c
  info.c input.c layout.c libsndfile.c loose_tags.c other.c other_checks.c raw.c report.c source.c
  stored.c tags.c)
