target_sources(flacuda_objects PRIVATE
  attributes.c claims.c draft.c file_run.c file_task.c finish.c folder.c original.c output.c range.c
  read_back.c result.c resume.c retag.c review.c test_only.c)
