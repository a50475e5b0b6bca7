// The range of a FLAC file that a caller's clip names, open for reading.
#pragma once

#include "container/input.h"
#include "files/input_file.h"

// All zero is safe to close.
struct clip_input {
    struct input_file file; // if the clip has a path
    struct input *input;
    uint64_t start, samples; // all within the stream
};

// Opens a regular file. Close `file` even after a failure.
bool open_path_as_source(struct input_file *file, const char *path, const atomic_bool *cancelled,
                         struct source *source, struct failure *failure);

// Close it even after a failure.
bool clip_input_open(struct clip_input *self, const flacuda_coded_clip *clip,
                     const struct input_options *options, struct failure *failure);
void clip_input_close(struct clip_input *self);

// The tap to give all of the range's PCM to before input_finish, or NULL if no MD5 can be checked.
struct tap *clip_input_take_tap(struct clip_input *self);
