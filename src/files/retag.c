#include "files/retag.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "files/read_back.h"
#include "files/settle_blocks.h"
#include "format/stream_header.h"
#include "os/source.h"

enum { COPIED_BYTES = 1 << 20 };

static bool has_wanted_seek_table(const struct file_run *run, const struct stored_flac *old) {
    const struct seek_request request = {
        .rules = run->seek_rules,
        .rule_count = run->seek_rule_count,
        .samples = old->info.samples,
        .length_is_exact = old->info.samples != 0,
        .sample_rate = old->info.format.sample_rate,
        .fixed_block = old->info.min_block == old->info.max_block ? old->info.max_block : 0,
    };
    return !run_has(run, FLACUDA_CUSTOM_SEEK_TABLE) || seek_table_meets(&old->seek_table, &request);
}

bool header_must_change(const struct conversion *conversion) {
    const struct input_facts *facts = input_facts(conversion->input);
    const uint64_t counted = facts->flac.info.samples;
    return conversion->changes_blocks || (counted && counted != facts->samples) ||
           conversion_padding_bytes(conversion) != facts->padding_bytes ||
           (!facts->is_ogg && !has_wanted_seek_table(conversion->run, &facts->flac));
}

bool retag_is_better(const struct conversion *conversion, const struct flac_writer *flac) {
    const struct stored_flac *old = &input_facts(conversion->input)->flac;
    return run_has(conversion->run, FLACUDA_IN_PLACE) && !flac->framing &&
           header_must_change(conversion) &&
           (has_wanted_seek_table(conversion->run, old) || !flac->header.seek_table.found) &&
           flac->header.frame_bytes > old->frames_end - old->frames_start;
}

// The old vendor string stays, since it describes the old frames.
static bool write_header(struct conversion *conversion, const struct flac_writer *flac,
                         const struct input_facts *old, struct failure *failure) {
    struct streaminfo info = old->flac.info;
    info.samples = flac->header.info.samples;
    if (streaminfo_has_md5(&flac->header.info))
        memcpy(info.md5, flac->header.info.md5, MD5_BYTES);
    const struct seek_table *table = has_wanted_seek_table(conversion->run, &old->flac)
                                         ? &old->flac.seek_table
                                         : &flac->header.seek_table;
    const struct stream_header header = {.info = info,
                                         .seek_table = *table,
                                         .blocks = &old->blocks,
                                         .padding_bytes = conversion_padding_bytes(conversion)};
    if (!stream_header_check(&header, failure))
        return false;
    const size_t count = conversion->output_bytes = stream_header_bytes(&header);
    uint8_t *bytes = malloc(count);
    if (!bytes)
        return fail_out_of_memory(failure);
    stream_header_store(&header, bytes);
    const bool ok = output_write(&conversion->output, 0, bytes, count, failure);
    free(bytes);
    return ok;
}

static bool copy_frames(struct conversion *conversion, const struct stored_flac *old,
                        struct failure *failure) {
    struct source source;
    if (!source_open(&source, conversion->input_file.file, NULL, failure))
        return false;
    uint8_t *bytes = malloc(COPIED_BYTES);
    bool ok = bytes || fail_out_of_memory(failure);
    for (uint64_t at = old->frames_start; ok && at < old->frames_end; at += COPIED_BYTES) {
        const size_t count = (size_t)LESSER(old->frames_end - at, COPIED_BYTES);
        ok = file_run_check_alive(conversion->run, failure) &&
             source_read(&source, at, bytes, count, failure) &&
             output_write(&conversion->output, conversion->output_bytes, bytes, count, failure);
        conversion->output_bytes += count;
    }
    free(bytes);
    return ok;
}

bool retag(struct conversion *conversion, const struct flac_writer *flac, struct failure *failure) {
    struct output *output = &conversion->output;
    if (!output_start_again(output, failure))
        return false;
    // The conversion's own copy of the input's header has the new vendor string by now.
    struct input *input = conversion_parse_input(conversion, failure);
    struct input_facts *old = input ? input_facts(input) : NULL;
    const bool ok = old && settle_blocks(conversion, input, &(bool){false}, failure) &&
                    write_header(conversion, flac, old, failure) &&
                    copy_frames(conversion, &old->flac, failure) &&
                    output_flush(output, conversion->output_bytes, failure);
    input_close(input);
    return ok;
}

bool retag_read_back(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    if (!sync_output(conversion->output.file, failure))
        return false;
    struct input *flac = open_flac(conversion->output.file, run->cancelled, failure);
    const bool ok =
        flac && decode_to_end(flac, run->cancelled, &(uint64_t){0}, failure) &&
        block_list_equal(&input_facts(flac)->blocks, &input_facts(conversion->input)->blocks);
    input_close(flac);
    return ok || (file_run_check_alive(run, failure) && fail_to_read_back(failure));
}
