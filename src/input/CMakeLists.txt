target_sources(flacuda_objects PRIVATE
  apple_layout.c au.c caf_strings.c chunks.c container.c description.c extent.c flac.c
  flac_blocks.c flac_length.c foreign.c htk.c info.c input.c layout.c layout_chunk.c libsndfile.c
  libsndfile_decoder.c libsndfile_formats.c loose_tags.c raw.c reader.c report.c sample_count.c
  signature.c source.c speakers.c sphere.c trailer.c trailer_search.c uncompressed.c voc.c)
target_sources(flacuda_objects PRIVATE
  flac_tags.c id3.c id3_frames.c id3_genres.c id3_names.c id3v1.c id3v2.c tag_text.c tags.c)
