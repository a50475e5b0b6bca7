target_sources(flacuda_objects PRIVATE
  attributes.c
  claims.c
  draft.c
  encode_files.c
  finish.c
  folder.c
  output.c
  range.c
  read_back.c
  run.c
  source.c
  task.c
  wait.c)
