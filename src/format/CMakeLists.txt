target_sources(flacuda_objects PRIVATE comment.c image.c metadata.c picture.c text.c)
