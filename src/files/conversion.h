// A conversion is one input's way to its output. This file holds its state, and what every kind of
// conversion does: opening and finishing the input, keeping warnings, and reporting the result.
//
// A step that returns false ends the conversion. It has then failed, unless `failure` holds
// FLACUDA_OK: that is a skip, and the message says why.
#pragma once

#include "base/warnings.h"
#include "engine/stream.h"
#include "files/errand.h"
#include "files/file_run.h"
#include "files/input_file.h"
#include "files/output.h"
#include "files/range.h"
#include "tags/gain_tags.h"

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
    const struct errand *errand;
    flacuda_file paths;
    struct input_file input_file;
    struct input *input;          // the audio in `input_file`; NULL until its header has been read
    flacuda_health header_health; // of a FLAC input that could not be opened
    struct range range;
    struct reel reel; // reads, in place of `input`, a track that goes on into another file
    struct output output;

    enum input_fate fate;
    bool resumes;        // the output exists, and may be the work of an earlier run on this input
    bool changes_blocks; // the output's tags or pictures are to differ from the input's
    bool copies_access;  // the output is to have the input's permissions
    bool is_published, input_deleted;
    uint64_t samples, output_bytes; // once the stream is through
    struct warnings warnings;       // besides those of `input`

    // The rest is for a member of an album. `finish` leaves publishing its draft to `conclude`.
    bool (*conclude)(struct conversion *conversion, struct failure *failure);
    bool has_ending, has_gain;
    struct failure ending; // the failure or skip that it will end in
    struct gain track_gain, album_gain;
    bool awaits_deletion;
    struct file_status checked_output; // that the input is to be deleted for
};

// NULL if there is no memory.
struct conversion *conversion_create(struct file_run *run, const struct errand *errand);

// Reports the result, and frees the conversion. `failure` is NULL if every step was taken.
void conversion_end(struct conversion *conversion, const struct failure *failure);

// Whether the output may take the place of a file that was there before the run.
static inline bool conversion_may_overwrite(const struct conversion *conversion) {
    return conversion->run->claims[conversion->errand->file].may_replace;
}

// Where its loudness goes, or NULL if that is not wanted.
static inline struct loudness *conversion_loudness(const struct conversion *conversion) {
    const struct errand *errand = conversion->errand;
    const bool is_wanted = errand->album && errand->album->loudness && !errand->image;
    return is_wanted ? &errand->album->loudness[errand->place] : NULL;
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
// Frees the `state`, if there is one.
void conversion_detach(struct conversion *conversion);

// As input_read, within the range. It fails once the run has been cancelled or stopped.
bool conversion_read(struct conversion *conversion, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure);

// Call after the last read.
bool conversion_finish_input(struct conversion *conversion, struct failure *failure);

// The padding that the output's header gets.
size_t conversion_padding_bytes(const struct conversion *conversion);

// Gives the draft its name.
bool conversion_publish(struct conversion *conversion, struct failure *failure);

// Lists the input's warnings and then the conversion's own, and returns their number. A track
// leaves its input's to the image's errand.
size_t conversion_list_warnings(const struct conversion *conversion,
                                const char *texts[2 * MAX_WARNINGS]);

// Fails if there is a warning and the caller gave FLACUDA_WARNINGS_AS_ERRORS.
bool conversion_check_warnings(const struct conversion *conversion, struct failure *failure);

// Each of these ends a conversion whose output exists, and so returns false.
bool conversion_skip_existing(const struct conversion *conversion, struct failure *failure);
bool conversion_refuse_existing(const struct conversion *conversion, struct failure *failure);
