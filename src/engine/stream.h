// The engine's view of its work: a list of streams. Each has a source of PCM, a direction, taps and
// a writer. Files, buffers and clips differ only in those.
#pragma once

#include <stdatomic.h>

#include "container/writer.h"
#include "decode/reader.h"
#include "encode/model/job.h"
#include "pcm/tap.h"

// What a stream's writer is given.
enum direction { TO_FLAC, TO_PCM };

// Embed it in a larger struct. The engine calls its functions on any of its threads.
struct stream {
    struct audio_format format;
    uint64_t samples; // or FLACUDA_UNKNOWN_LENGTH, which the engine replaces before it finishes

    // Reads canonical PCM; `*got` is short only at the end of a stream of unknown length. With
    // random access, reads may overlap in time; otherwise they come in order, one at a time.
    bool (*read)(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                 size_t *got, struct failure *failure);
    bool random_access;

    // Where the source is a FLAC file, the back ends decode what this reader can guess, and `read`
    // is then called, in order, for whatever each segment still lacks, even if that is nothing.
    struct frame_reader *frames;
    uint64_t first_sample; // of that file, which is the stream's sample 0

    // PCM that is on the device is encoded where it lies, and `read` serves only a job that has to
    // be done again on the host. Such a stream is not verified, and its taps take no PCM.
    struct buffer pcm;
    // Device memory, or NULL, where the GPU also puts the segments that it decodes. The writer must
    // put there any that is not marked `is_exported`.
    uint8_t *device_array;
    // Of either of those two. Only streams with the very same layout share a job.
    const struct clip_layout *layout;
    uint64_t plane_stride;

    enum direction direction;
    struct plan plan; // for TO_FLAC
    bool verify;      // with libFLAC
    bool checksum;    // the frames as they are verified, to hold a stored file against

    struct tap *taps;      // the first, or NULL
    struct writer *writer; // NULL writes nothing
    size_t held_bytes;     // of tags and pictures, which bound how many streams are open
    bool closes_quickly;   // it has no output to finish, sync or name

    // Called exactly once, last. `failure` is NULL if the taps and the writer have finished.
    void (*close)(struct stream *stream, const struct failure *failure);
};

struct stream_list {
    size_t count;
    // Otherwise the streams are files, and no more are open together than descriptors.h allows.
    bool in_memory;
    // Called at most once for each index, from several threads at once. Returns NULL if there is
    // nothing for the engine to do, having reported that itself.
    struct stream *(*open)(struct stream_list *list, size_t index);
    // May be NULL. Called one at a time, at most ten times a second. False cancels the run.
    bool (*progress)(struct stream_list *list, uint64_t pcm_bytes_done, double fraction);
};

// Takes every stream from its source to its writer. A stream's own failure goes to its `close`.
// This fails only if the whole run was cut short: by a cancel, a lack of memory, or a GPU that was
// required. Streams that were open are then closed.
bool engine_run(flacuda_context *context, struct stream_list *list, struct failure *failure);

// Takes one stream from `start` to `end`, and neither finishes nor closes it. Call it between
// context_begin_call and context_end_call.
bool engine_run_part(flacuda_context *context, struct stream *stream, uint64_t start, uint64_t end,
                     struct failure *failure);

// Finishes the stream's taps, then its writer.
bool stream_finish(struct stream *stream, struct failure *failure);

// Set while a flacuda_cancel is pending.
const atomic_bool *engine_cancel_flag(flacuda_context *context);
