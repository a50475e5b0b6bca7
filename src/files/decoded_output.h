// Whether a decoded output can stand in for its FLAC input. The output is read as the encoder would
// read it, and must give back the input's format, speakers, tags, pictures and audio. Whatever it
// lacks sets the input's `metadata_left_behind`.
#pragma once

#include "files/conversion.h"

// Call before the stream starts. It notes the losses that are certain already.
bool decoded_output_foresee(struct conversion *conversion, struct failure *failure);

// Notes the rest, from the header and the chunks of the complete output.
bool decoded_output_note_losses(struct conversion *conversion, struct file file,
                                struct failure *failure);

// Syncs the file. It must then have the envelope that was written, and the audio that was decoded.
bool decoded_output_read_back(struct conversion *conversion, struct file file,
                              struct failure *failure);

// Sets `*is_same` to whether the file has these bytes at `offset`.
bool file_holds(struct file file, uint64_t offset, struct view bytes, bool *is_same,
                struct failure *failure);
