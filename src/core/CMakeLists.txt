target_sources(flacuda_objects PRIVATE
  # The public calls.
  api.c batch.c context.c device_batch.c encoder.c memory_track.c pcm.c stats.c
  # The scheduler; run.h describes it.
  accelerator.c builder.c feed.c forecast.c job_tasks.c run.c schedule.c slot.c thread.c
  track_tasks.c
  # What the system allows it.
  descriptors.c processors.c
  # What happens to one stream.
  md5.c stream.c verify.c)
