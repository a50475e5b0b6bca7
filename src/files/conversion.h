// A conversion is one input's way to its output. This file holds its state, and what every kind of
// conversion does: opening and finishing the input, keeping warnings, and reporting the result.
//
// A step that returns false ends the conversion. It has then failed, unless `failure` holds
// FLACUDA_OK: that is a skip, and the message says why.
#pragma once

#include "base/warnings.h"
#include "engine/stream.h"
#include "files/file_run.h"
#include "files/input_file.h"
#include "files/output.h"
#include "files/range.h"

// delete_input.c decides it.
enum input_fate { INPUT_STAYS, INPUT_IS_DELETED, INPUT_IS_REPLACED };

struct conversion {
    struct stream stream;
    // The kind of conversion sets these, unless it has nothing for the engine to do. `finish` is
    // its last step, taken once the stream is through, and `release` frees its `state`.
    bool (*finish)(struct conversion *conversion, struct failure *failure);
    void (*release)(void *state);
    void *state;

    struct file_run *run;
    size_t index;       // among the run's files
    flacuda_file paths; // as the caller gave them
    struct input_file input_file;
    struct input *input;          // the audio in `input_file`; NULL until its header has been read
    flacuda_health header_health; // of a FLAC input that could not be opened
    struct range range;
    struct output output;

    enum input_fate fate;
    bool resumes;        // the output exists, and may be the work of an earlier run on this input
    bool changes_blocks; // the output's tags or pictures are to differ from the input's
    bool copies_access;  // the output is to have the input's permissions
    bool is_published, input_deleted;
    uint64_t samples, output_bytes; // once the stream is through
    struct warnings warnings;       // besides those of `input`
};

// Call conversion_end afterwards, even on failure.
bool conversion_begin(struct conversion *conversion, struct file_run *run, size_t index,
                      struct failure *failure);

// Closes everything and reports the result. `failure` is NULL if every step was taken.
void conversion_end(struct conversion *conversion, const struct failure *failure);

// Whether the output may take the place of a file that was there before the run.
static inline bool conversion_may_overwrite(const struct conversion *conversion) {
    return conversion->run->claims[conversion->index].may_replace;
}

static inline bool conversion_is_copy(const struct conversion *conversion) {
    return conversion->index >= conversion->run->file_count - conversion->run->options.copy_count;
}

// Reads the header of `input_file`, as the run's options say. The caller closes the result.
struct input *conversion_parse_input(struct conversion *conversion, struct failure *failure);

// Waits until `input_file` can be read, and sets `input`.
bool conversion_open_input(struct conversion *conversion, struct failure *failure);

// Sets `range`, and makes that the source of `stream`, which goes nowhere yet. If the input has an
// MD5 to check, the stream gets the tap for that.
bool conversion_select_range(struct conversion *conversion, struct failure *failure);

// Returns a zeroed `state` of this size, or NULL.
void *conversion_attach(struct conversion *conversion, size_t bytes, void (*release)(void *state),
                        struct failure *failure);

// As input_read, within the range. It fails once the run has been cancelled or stopped.
bool conversion_read(const struct conversion *conversion, uint64_t position, size_t samples,
                     uint8_t *pcm, size_t *got, struct failure *failure);

// Call after the last read.
bool conversion_finish_input(struct conversion *conversion, struct failure *failure);

// The padding that the output's header gets.
size_t conversion_padding_bytes(const struct conversion *conversion);

// Gives the draft its name.
bool conversion_publish(struct conversion *conversion, struct failure *failure);

// Fails if there is a warning and the caller gave FLACUDA_WARNINGS_AS_ERRORS.
bool conversion_check_warnings(const struct conversion *conversion, struct failure *failure);

// Each of these ends a conversion whose output exists, and so returns false.
bool conversion_skip_existing(const struct conversion *conversion, struct failure *failure);
bool conversion_refuse_existing(const struct conversion *conversion, struct failure *failure);
