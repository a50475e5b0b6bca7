target_sources(flacuda_objects PRIVATE comment.c image.c limits.c metadata.c picture.c text.c)
target_sources(flacuda_objects PRIVATE seek_table.c stream_header.c)
