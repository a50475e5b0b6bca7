#include "core/stream.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/subframe.h"

// A frame of a fixed block size carries its number in 31 bits.
#define MAX_FIXED_FRAMES (UINT64_C(1) << 31)

bool stream_check_length(const struct plan *plan, uint64_t samples, struct failure *failure) {
    const uint64_t most = fixed_block_size(plan)
                              ? LESSER(MAX_FIXED_FRAMES * fixed_block_size(plan), FLAC_MAX_SAMPLES)
                              : FLAC_MAX_SAMPLES;
    if (samples > most)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the audio is longer than the %" PRIu64
                    " samples that one FLAC stream can hold; split it",
                    most);
    return true;
}

bool stream_init(struct stream *stream, struct track *track, struct failure *failure) {
    const struct plan *plan = &track->plan;
    const bool length_known = track->samples != FLACUDA_UNKNOWN_LENGTH;
    *stream = (struct stream){
        .track = track,
        .header = {.format = plan->format,
                   .min_block = plan->min_block,
                   .max_block = plan->max_block,
                   .blocks = track->blocks,
                   .padding_bytes = track->padding_bytes},
        .hashed = track->md5 && track->seekable,
    };
    const struct seek_request seek = {
        .rules = track->seek_rules,
        .rule_count = track->seekable ? track->seek_rule_count : 0,
        .samples = length_known ? track->samples : track->expected_samples,
        .length_is_exact = length_known,
        .sample_rate = plan->format.sample_rate,
        .fixed_block = fixed_block_size(plan),
    };
    if ((length_known && !stream_check_length(plan, track->samples, failure)) ||
        !seek_table_init(&stream->header.seek_table, &seek, failure))
        return false;
    stream->header_bytes = stream_header_bytes(&stream->header);
    MD5_Init(&stream->md5);
    return true;
}

void stream_free(struct stream *stream) {
    seek_table_free(&stream->header.seek_table);
}

static bool write_header(struct stream *stream, uint64_t samples, const uint8_t md5[MD5_BYTES],
                         struct failure *failure) {
    uint8_t *bytes = malloc(stream->header_bytes);
    if (!bytes)
        return fail_out_of_memory(failure);
    stream_header_store(&stream->header, samples, md5, bytes);
    const bool ok = stream->track->write(stream->track, 0, bytes, stream->header_bytes, failure);
    free(bytes);
    return ok;
}

bool stream_write_early_header(struct stream *stream, struct failure *failure) {
    static const uint8_t no_md5[MD5_BYTES];
    const uint64_t samples = stream->track->samples;
    return write_header(stream, samples == FLACUDA_UNKNOWN_LENGTH ? 0 : samples, no_md5, failure);
}

uint64_t stream_add_frames(struct stream *stream, const struct frame_entry *frames, size_t count) {
    const uint64_t offset = stream->header_bytes + stream->header.frame_bytes;
    for (size_t i = 0; i < count; i++)
        stream_header_add_frame(&stream->header, frames[i].samples, frames[i].bytes);
    return offset;
}

bool stream_finish(struct stream *stream, struct track_summary *summary, struct failure *failure) {
    *summary = (struct track_summary){
        .samples = stream->header.samples,
        .output_bytes = stream->header_bytes + stream->header.frame_bytes,
    };
    if (stream->hashed)
        MD5_Final(summary->md5, &stream->md5);
    return !stream->track->seekable ||
           write_header(stream, summary->samples, summary->md5, failure);
}
