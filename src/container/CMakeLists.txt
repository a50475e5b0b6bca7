target_sources(flacuda_objects PRIVATE
  apple_layout.c au.c caf_strings.c chunks.c container.c description.c extent.c flac.c flac_blocks.c
  flac_length.c foreign.c htk.c info.c input.c layout_chunk.c libsndfile.c libsndfile_decoder.c
  libsndfile_formats.c loose_tags.c raw.c reader.c report.c sample_count.c signature.c source.c
  sphere.c trailer.c trailer_search.c uncompressed.c voc.c)
