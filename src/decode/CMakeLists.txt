target_sources(flacuda_objects PRIVATE
  chain.c guess.c probe.c reader.c search.c verify.c workspace.c)
