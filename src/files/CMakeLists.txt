target_sources(flacuda_objects PRIVATE
  claims.c conversion.c convert_files.c delete_input.c draft.c encode_file.c file_run.c
  folder_limits.c input_file.c output.c output_attributes.c output_folders.c range.c read_back.c
  resume.c retag.c test_file.c vendor.c)
