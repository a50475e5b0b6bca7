target_sources(flacuda_objects PRIVATE
  attributes.c
  claims.c
  draft.c
  encode_files.c
  file_run.c
  file_task.c
  finish.c
  folder.c
  original.c
  output.c
  range.c
  read_back.c
  result.c
  review.c
  test_only.c)
