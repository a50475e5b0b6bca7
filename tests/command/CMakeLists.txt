foreach(topic decoding descriptors folder_contents folder_links folders front_ends health lists
              manual messages metadata mirrors ogg operands options
              round_trip seeking signals)
  flacuda_add_pytest(command_${topic} test_${topic}.py)
endforeach()
