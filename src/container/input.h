// Opens any supported container and reads it as canonical PCM.
#pragma once

#include "container/input_facts.h"
#include "container/input_options.h"
#include "decode/reader.h"
#include "os/file.h"
#include "pcm/md5_tap.h"

struct input;

// Borrows `file`, which may be a pipe, until input_close; it opens no other descriptor.
struct input *input_open(struct file file, const struct input_options *options,
                         struct failure *failure);
struct input *input_open_source(struct source source, const struct input_options *options,
                                struct failure *failure);
// These two take over a source, and refuse all but FLAC. The second reads the header alone: its
// input has facts, but may have no length beyond the header's claim, and cannot be read.
struct input *input_open_flac(struct source source, const struct input_options *options,
                              struct failure *failure);
struct input *input_open_flac_header(struct source source, struct failure *failure);
void input_close(struct input *input);

struct input_facts *input_facts(struct input *input);
// Whether a FLAC file's frames bear out the length in its facts.
bool input_length_is_backed(const struct input *input);
// Whether a FLAC file ends with a sound frame that holds its last sample. It decodes nothing.
bool input_ends_with_last_frame(const struct input *input);
// The source in which a FLAC input's offsets count; or NULL for Ogg that is a chain or a pipe.
struct source *input_native_flac(struct input *input);
// A file's size, or what has come through a pipe so far.
uint64_t input_bytes(const struct input *input);

// Reads `samples` samples from `position` into `pcm`, which has room for exactly those. `*got` is
// smaller only at the end of audio whose length was unknown. Without random access, positions only
// move forward; a gap is skipped.
bool input_read(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                struct failure *failure);

// Call after the last read. Checks what only the end can show: a FLAC input's MD5, and what follows
// the audio in a pipe. It checks nothing if the reads stopped short of the end.
bool input_finish(struct input *input, struct failure *failure);

// NULL unless the input is one FLAC stream.
struct frame_reader *input_frame_reader(struct input *input);

// The next two let the engine share the work on a FLAC input. Call them before the first read.

// Sets the reader whose frames can be guessed from `position` on, or NULL if the input is a pipe or
// is not FLAC. What that reader accepts counts as read.
bool input_share_frames(struct input *input, uint64_t position, struct frame_reader **frames,
                        struct failure *failure);
// The tap that the input checks its MD5 by, or NULL if it has none. The caller must give it all the
// PCM that it reads, from the start.
struct md5_tap *input_share_md5(struct input *input);
