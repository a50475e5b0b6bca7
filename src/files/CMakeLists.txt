target_sources(flacuda_objects PRIVATE
  album.c check_image.c claims.c conversion.c convert_files.c copy_file.c decode_file.c
  decoded_output.c delete_input.c destination.c draft.c encode_file.c errands.c file_run.c
  find_image.c find_original.c folder_limits.c gain_albums.c input_file.c loudness.c output.c
  output_attributes.c output_folders.c range.c read_back.c read_sheet.c reel.c resume.c
  resume_decoding.c retag.c settle_blocks.c split.c test_file.c update.c vendor.c)
