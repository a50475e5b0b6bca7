#include "container/flac_writer.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

void flac_writer_count_frames(struct flac_writer *flac, const struct segment *segment) {
    for (size_t i = 0; i < segment->frame_count; i++)
        stream_header_add_frame(&flac->header, segment->frames[i].samples,
                                segment->frames[i].bytes);
    if (flac->keeps_checksum)
        flac->frames_checksum = (uint32_t)crc32_combine(flac->frames_checksum, segment->checksum,
                                                        (z_off_t)segment->flac_bytes);
}

static uint64_t place_frames(struct writer *writer, const struct segment *segment) {
    struct flac_writer *flac = (struct flac_writer *)writer;
    const uint64_t offset = flac_writer_bytes(flac);
    flac_writer_count_frames(flac, segment);
    return offset;
}

static bool write_frames(struct writer *writer, const struct segment *segment, uint64_t offset,
                         struct failure *failure) {
    const struct sink *sink = &((struct flac_writer *)writer)->sink;
    return sink->write(sink->user, offset, segment->flac, segment->flac_bytes, failure);
}

bool flac_writer_write_header(struct flac_writer *flac, struct failure *failure) {
    uint8_t *bytes = malloc(flac->header_bytes);
    if (!bytes)
        return fail_out_of_memory(failure);
    stream_header_store(&flac->header, bytes);
    if (flac->keeps_checksum)
        flac->checksum =
            (uint32_t)crc32_combine(crc32_z(0, bytes, flac->header_bytes), flac->frames_checksum,
                                    (z_off_t)flac->header.frame_bytes);
    const struct view header = {bytes, flac->header_bytes};
    const bool ok = flac->framing
                        ? flac->framing->write_header(flac, header, failure)
                        : flac->sink.write(flac->sink.user, 0, bytes, header.count, failure);
    free(bytes);
    return ok;
}

bool flac_writer_revise_header(struct flac_writer *flac, bool keeps_padding,
                               struct failure *failure) {
    struct stream_header *header = &flac->header;
    const size_t before = flac->header_bytes;
    const size_t unpadded = stream_header_bytes(header) - header->padding_bytes;
    if (!keeps_padding && header->padding_bytes && unpadded < before &&
        before - unpadded <= BLOCK_MAX_BYTES)
        header->padding_bytes = before - unpadded;
    flac->header_bytes = stream_header_bytes(header);
    return stream_header_check(header, failure) &&
           (flac->header_bytes == before || flac->framing ||
            flac->sink.move_end(flac->sink.user, before, flac->header_bytes, header->frame_bytes,
                                failure)) &&
           flac_writer_write_header(flac, failure);
}

bool flac_writer_finish(struct writer *writer, struct failure *failure) {
    struct flac_writer *flac = (struct flac_writer *)writer;
    flac->header.info.samples = flac->header.samples;
    if (flac->md5)
        memcpy(flac->header.info.md5, flac->md5, MD5_BYTES);
    return !flac->sink.seekable || flac_writer_write_header(flac, failure);
}

bool flac_writer_init(struct flac_writer *flac, const struct flac_outline *outline,
                      struct sink sink, struct failure *failure) {
    const struct streaminfo *info = &outline->info;
    const bool length_is_known = outline->samples != FLACUDA_UNKNOWN_LENGTH;
    *flac = (struct flac_writer){
        .writer = {sink.in_any_order, place_frames, write_frames, flac_writer_finish},
        .sink = sink,
        .header = {.info = *info,
                   .blocks = outline->blocks,
                   .padding_bytes = outline->padding_bytes},
    };
    flac->header.info.samples = length_is_known ? outline->samples : 0;
    const struct seek_request seek = {
        .rules = outline->seek_rules,
        .rule_count = sink.seekable ? outline->seek_rule_count : 0,
        .kept = sink.seekable ? outline->kept_seek_table : NULL,
        .samples = length_is_known ? outline->samples : outline->expected_samples,
        .length_is_exact = length_is_known,
        .sample_rate = info->format.sample_rate,
        .fixed_block = info->min_block == info->max_block ? info->max_block : 0,
    };
    if (!streaminfo_check_length(info, flac->header.info.samples, failure) ||
        !seek_table_init(&flac->header.seek_table, &seek, failure) ||
        !stream_header_check(&flac->header, failure))
        return false;
    flac->header_bytes = stream_header_bytes(&flac->header);
    return true;
}

void flac_writer_free(struct flac_writer *flac) {
    seek_table_free(&flac->header.seek_table);
    if (flac->framing)
        flac->framing->release(flac->framing);
}
