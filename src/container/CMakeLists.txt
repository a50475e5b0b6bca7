target_sources(flacuda_objects PRIVATE
  aiff.c aiff_dialects.c aiff_format.c aiff_writer.c apple_layout.c au.c caf.c caf_info.c
  chunk_walk.c chunks.c envelope.c extent.c flac.c flac_audio.c flac_blocks.c flac_damage.c
  flac_frames.c flac_health.c flac_length.c flac_samples.c flac_verdict.c flac_writer.c
  foreign_blocks.c foreign_check.c foreign_extra.c foreign_layout.c
  foreign_restore.c htk.c input.c libsndfile_decoder.c libsndfile_formats.c libsndfile_io.c
  loose_tags.c ogg.c ogg_demuxer.c ogg_link.c ogg_writer.c pcm_writer.c raw.c reader.c refusals.c
  set_facts.c signature.c speaker_chunk.c sphere.c trailer.c trailer_search.c uncompressed.c voc.c
  wav.c wav_dialects.c wav_format.c wav_info.c wav_long_sizes.c wav_writer.c)
