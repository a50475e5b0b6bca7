target_sources(flacuda_objects PRIVATE
  accelerator.c context.c descriptors.c forecast.c frame_tasks.c job_builder.c job_pool.c
  job_tasks.c open_stream.c read_task.c run.c schedule.c stream_tasks.c toolkit.c)
