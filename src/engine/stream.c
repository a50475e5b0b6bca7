#include "engine/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "encode/model/subframe.h"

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
        .header = {.info = plan_streaminfo(plan),
                   .blocks = track->blocks,
                   .padding_bytes = track->padding_bytes},
        .hashed = track->md5 && track->seekable,
    };
    const struct seek_request seek = {
        .rules = track->seek_rules,
        .rule_count = track->seekable ? track->seek_rule_count : 0,
        .kept = track->seekable ? track->kept_seek_table : NULL,
        .samples = length_known ? track->samples : track->expected_samples,
        .length_is_exact = length_known,
        .sample_rate = plan->format.sample_rate,
        .fixed_block = fixed_block_size(plan),
    };
    if ((length_known && !stream_check_length(plan, track->samples, failure)) ||
        !seek_table_init(&stream->header.seek_table, &seek, failure))
        return false;
    if (!stream_header_check(&stream->header, failure)) {
        stream_free(stream);
        return false;
    }
    stream->header_bytes = stream_header_bytes(&stream->header);
    MD5_Init(&stream->md5);
    return true;
}

void stream_free(struct stream *stream) {
    seek_table_free(&stream->header.seek_table);
}

static bool write_header(struct stream *stream, uint32_t *checksum, struct failure *failure) {
    uint8_t *bytes = malloc(stream->header_bytes);
    if (!bytes)
        return fail_out_of_memory(failure);
    stream_header_store(&stream->header, bytes);
    if (checksum)
        *checksum = (uint32_t)crc32_combine(crc32_z(0, bytes, stream->header_bytes),
                                            stream->checksum, (z_off_t)stream->header.frame_bytes);
    const bool ok = stream->track->write(stream->track, 0, bytes, stream->header_bytes, failure);
    free(bytes);
    return ok;
}

bool stream_write_early_header(struct stream *stream, struct failure *failure) {
    const uint64_t samples = stream->track->samples;
    stream->header.info.samples = samples == FLACUDA_UNKNOWN_LENGTH ? 0 : samples;
    return write_header(stream, NULL, failure);
}

uint64_t stream_add_segment(struct stream *stream, const struct job *job,
                            const struct segment *segment, uint32_t checksum) {
    const uint64_t offset = stream->header_bytes + stream->header.frame_bytes;
    const struct frame_entry *frames = job->frames + segment->first_frame;
    for (size_t i = 0; i < segment->frame_count; i++)
        stream_header_add_frame(&stream->header, frames[i].samples, frames[i].bytes);
    if (stream->track->checksum)
        stream->checksum =
            (uint32_t)crc32_combine(stream->checksum, checksum, (z_off_t)segment->output_bytes);
    return offset;
}

bool stream_finish(struct stream *stream, struct track_summary *summary, struct failure *failure) {
    struct stream_header *header = &stream->header;
    header->info.samples = header->samples;
    if (stream->hashed)
        MD5_Final(header->info.md5, &stream->md5);
    *summary = (struct track_summary){.info = header->info,
                                      .output_bytes = stream->header_bytes + header->frame_bytes,
                                      .header_bytes = stream->header_bytes};
    return !stream->track->seekable ||
           write_header(stream, stream->track->checksum ? &summary->checksum : NULL, failure);
}
