// The engine's view of its work: a list of tracks, each a source of PCM and a place for one FLAC
// stream. Files, buffers and clips differ only in these callbacks.
#pragma once

#include <stdatomic.h>

#include "format/stream_header.h"
#include "gpu/lane.h"

struct track_summary {
    struct streaminfo info;
    uint64_t output_bytes, header_bytes;
    uint32_t checksum; // the output's CRC-32, if the track asked for it
};

// Embed it in a larger struct. The engine calls these on any of its threads.
struct track {
    struct plan plan;
    uint64_t samples;          // or FLACUDA_UNKNOWN_LENGTH
    uint64_t expected_samples; // sizes the seek table where the length is unknown; or 0
    bool md5, verify;
    bool checksum; // of the bytes as they were verified, to hold a stored file against

    // The header: STREAMINFO, a seek table, these blocks, then padding.
    const struct block_list *blocks;
    const flacuda_seek_rule *seek_rules;
    size_t seek_rule_count;
    const struct seek_table *kept_seek_table; // or NULL
    size_t padding_bytes;

    // Reads canonical PCM; `*got` is short only at the end of a track of unknown length.
    // With random access, reads may overlap in time; otherwise they come in order, one at a time.
    bool random_access;
    bool (*read)(struct track *track, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                 struct failure *failure);

    // Frames are written in order, one write at a time, unless `parallel_writes` allows otherwise.
    // A seekable output gets its header last; any other gets it first, with no MD5 or seek table.
    bool seekable, parallel_writes;
    bool (*write)(struct track *track, uint64_t offset, const void *bytes, size_t count,
                  struct failure *failure);

    // Called exactly once, last, with either a summary or a failure; the other is NULL.
    void (*close)(struct track *track, const struct track_summary *summary,
                  const struct failure *failure);
};

struct track_list {
    size_t count;
    // Otherwise its tracks are files, and no more are open together than descriptors.h allows.
    bool in_memory;
    // Called at most once for each index, from several threads at once. Returns NULL if there is
    // nothing to encode, having reported that itself.
    struct track *(*open)(struct track_list *list, size_t index);
    // May be NULL. Called one at a time, at most ten times a second. False cancels the run.
    bool (*progress)(struct track_list *list, uint64_t pcm_bytes_done, double fraction);

    // NULL unless the PCM is on the GPU. Then tracks have a known length, no MD5 and no verify,
    // `read` is never called, and every job goes to the GPU or fails the run. This points a job at
    // its PCM, just before it goes to that lane; `tracks` has an entry for each segment.
    bool (*load)(struct track_list *list, unsigned lane_index, struct gpu_lane *lane,
                 struct job *job, struct track *const *tracks, struct failure *failure);
};

// Encodes every track. A track's own failure goes to its `close`; this fails only if the run as a
// whole was cut short (cancelled, no memory, a GPU that was required), and closes open tracks.
bool engine_run(flacuda_context *context, struct track_list *list, struct failure *failure);

// Set while a flacuda_cancel is pending.
const atomic_bool *engine_cancel_flag(flacuda_context *context);

// The context's GPU, whatever its back end, opened if need be. Not for use during a run.
struct gpu *engine_gpu(flacuda_context *context, struct failure *failure);
flacuda_backend engine_backend(const flacuda_context *context);
