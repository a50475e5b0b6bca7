target_sources(flacuda_objects PRIVATE
  accelerator.c builder.c context.c descriptors.c feed.c forecast.c job_tasks.c run.c schedule.c
  slot.c stream.c track_tasks.c verify.c)
