#include "files/decoded_output.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/cancel.h"
#include "base/portable.h"
#include "base/queue.h"
#include "files/decoding.h"
#include "files/read_back.h"

enum { READ_BYTES = 256 * 1024 };

static void add_to_checksums(struct tap *const *taps, const struct view *pcm, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        struct decoding *decoding = OWNER_OF(taps[i], struct decoding, checksum_tap);
        decoding->checksum = (uint32_t)crc32_z(decoding->checksum, pcm[i].bytes, pcm[i].count);
    }
}

static bool finish_checksum(struct tap *tap, struct failure *failure) {
    (void)tap;
    (void)failure;
    return true;
}

// Notes a loss if `held` lacks any of the input's blocks.
static bool note_lacking_blocks(struct input_facts *facts, struct block_list *held,
                                struct failure *failure) {
    bool lacks_some = false;
    const bool ok = block_list_apply(held, &facts->blocks, &lacks_some, failure);
    facts->metadata_left_behind |= lacks_some;
    return ok;
}

bool decoded_output_foresee(struct conversion *conversion, struct failure *failure) {
    struct decoding *decoding = conversion->state;
    decoding->checksum_tap =
        (struct tap){add_to_checksums, finish_checksum, .next = conversion->stream.taps};
    conversion->stream.taps = &decoding->checksum_tap;
    const struct pcm_outline *outline = &decoding->pcm.outline;
    if (outline->original)
        return true;
    struct input_facts *facts = input_facts(conversion->input);
    facts->metadata_left_behind |= outline->container == FLACUDA_CONTAINER_RAW; // even the rate
    struct block_list none = {0};
    const bool ok = note_lacking_blocks(facts, &none, failure);
    block_list_free(&none);
    return ok;
}

bool file_holds(struct file file, uint64_t offset, struct view bytes, bool *is_same,
                struct failure *failure) {
    uint8_t *held = malloc(bytes.count);
    if (!held)
        return fail_out_of_memory(failure);
    const bool ok = file_read_at(file, offset, held, bytes.count, failure);
    *is_same = ok && memcmp(held, bytes.bytes, bytes.count) == 0;
    free(held);
    return ok;
}

static bool check_bytes(void *file, uint64_t offset, const void *bytes, size_t count,
                        struct failure *failure) {
    bool is_same = false;
    return file_holds(*(struct file *)file, offset, (struct view){bytes, count}, &is_same,
                      failure) &&
           (is_same || fail_to_read_back(failure));
}

static bool check_envelope(const struct pcm_writer *pcm, struct file file,
                           struct failure *failure) {
    struct file_status status;
    if (!status_of_file(file, &status) || status.bytes != pcm_writer_bytes(pcm, pcm->samples))
        return fail_to_read_back(failure);
    const struct sink comparer = {check_bytes, &file, .seekable = true};
    return pcm_writer_write_envelope(pcm, comparer, pcm->samples, failure);
}

// An original's chunks may name speakers that its encoder ignored. The FLAC then has the channels
// in the original's order, and no layout of its own.
static bool speakers_were_ignored(const struct pcm_writer *pcm) {
    const struct pcm_outline *outline = &pcm->outline;
    return outline->original && !speakers_are_reordered(&pcm->envelope.speakers) &&
           outline->mask == implied_channel_mask(outline->format.channels);
}

static struct input *open_output(const struct conversion *conversion, struct file file,
                                 struct failure *failure) {
    const struct decoding *decoding = conversion->state;
    const struct input_options options = {.charset = conversion->run->options.charset,
                                          .no_channel_map = speakers_were_ignored(&decoding->pcm),
                                          .cancelled = conversion->run->cancelled};
    return input_open(file, &options, failure);
}

bool decoded_output_note_losses(struct conversion *conversion, struct file file,
                                struct failure *failure) {
    const struct pcm_writer *pcm = &((const struct decoding *)conversion->state)->pcm;
    struct input_facts *facts = input_facts(conversion->input);
    if (!check_envelope(pcm, file, failure)) // a garbled header must not pass for a mere loss
        return false;
    struct input *output = open_output(conversion, file, failure);
    if (!output) { // as an original does that could be encoded only with an option
        facts->metadata_left_behind = true;
        return failure->status == FLACUDA_ERROR_INPUT ||
               failure->status == FLACUDA_ERROR_UNSUPPORTED;
    }
    struct input_facts *held = input_facts(output);
    uint32_t mask;
    const bool ok =
        block_list_take_channel_mask(&held->blocks, held->format.channels, &mask, failure) &&
        note_lacking_blocks(facts, &held->blocks, failure);
    facts->metadata_left_behind |=
        !same_format(held->format, facts->format) || mask != pcm->outline.mask;
    facts->audio_left_behind |= held->samples != pcm->samples;
    input_close(output);
    return ok;
}

static bool check_audio(const struct conversion *conversion, struct input *output,
                        struct failure *failure) {
    const size_t sample_bytes = SAMPLE_BYTES(input_facts(output)->format);
    uint8_t *pcm = malloc(READ_BYTES);
    bool ok = pcm || fail_out_of_memory(failure);
    uLong checksum = 0;
    size_t got = 0;
    for (uint64_t at = 0; ok && at < input_facts(output)->samples; at += got) {
        ok = check_not_cancelled(conversion->run->cancelled, failure) &&
             input_read(output, at, READ_BYTES / sample_bytes, pcm, &got, failure);
        checksum = ok ? crc32_z(checksum, pcm, got * sample_bytes) : 0;
    }
    free(pcm);
    return ok && (checksum == ((const struct decoding *)conversion->state)->checksum ||
                  fail_to_read_back(failure));
}

bool decoded_output_read_back(struct conversion *conversion, struct file file,
                              struct failure *failure) {
    const struct decoding *decoding = conversion->state;
    if (!sync_output(file, failure) || !check_envelope(&decoding->pcm, file, failure))
        return false;
    struct input *output = open_output(conversion, file, failure);
    const bool ok = output && check_audio(conversion, output, failure);
    input_close(output);
    return ok;
}
