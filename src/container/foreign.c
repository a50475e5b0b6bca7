// Foreign metadata, in the layout that `flac -d --keep-foreign-metadata` reads. That decoder copies
// back the other chunks, but writes the file's header, its format and the header of its audio anew.
// So a file comes back byte for byte only if those are just as the decoder would write them.
#include "container/foreign.h"

#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "format/blocks.h"

enum { APPLICATION_ID_BYTES = 4 };

bool foreign_keep(struct container *container, struct input *input, uint64_t start, uint64_t end,
                  struct failure *failure) {
    if (!container->keeps_foreign)
        return true;
    if (end > input->source.size)
        return refuse_early_end(failure);
    if (end - start > BLOCK_MAX_BYTES - APPLICATION_ID_BYTES)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "a chunk of 16 MiB or more is too large to keep as foreign metadata");
    if (!report_metadata_bytes(&input->report, end - start, failure))
        return false;
    struct block *block = block_list_append(&input->report.facts.blocks, BLOCK_APPLICATION,
                                            APPLICATION_ID_BYTES + (size_t)(end - start), failure);
    if (!block)
        return false;
    const struct dialect *dialect = container->file.dialect;
    const char *id = dialect_is_aiff(dialect) ? "aiff" : dialect->kind == WAVE64 ? "w64 " : "riff";
    if (start == container->foreign_end)
        container->foreign_end = end;
    return source_read(&input->source, start, mempcpy(block->body, id, APPLICATION_ID_BYTES),
                       (size_t)(end - start), failure);
}

// The decoder follows a WAV in its choice of a plain or an extensible format. It may upgrade an
// RF64's plain one, and for Wave64 it goes by the audio alone.
static bool writes_extensible(const struct container *container, struct audio_format format,
                              uint32_t mask) {
    const bool is_simple = format.channels <= 2 && (format.bits == 8 || format.bits == 16);
    switch (container->file.dialect->kind) {
    case WAV:
        return container->description.has_mask;
    case RF64:
        return container->description.has_mask || !is_simple;
    default:
        return !is_simple || (mask && mask != implied_channel_mask(format.channels));
    }
}

static bool rewrites_wave_format(const struct container *container, struct input *input) {
    const struct audio_format format = input->report.facts.format;
    const uint32_t mask = container->description.channel_mask ? input->speakers.mask : 0;
    const bool is_extensible = writes_extensible(container, format, mask);
    uint8_t body[DESCRIPTION_BYTES], *out = body;
    out = store_le(out, is_extensible ? WAVE_FORMAT_EXTENSIBLE : WAVE_FORMAT_PCM, 2);
    out = store_le(out, format.channels, 2);
    out = store_le(out, format.sample_rate, 4);
    out = store_le(out, format.sample_rate * SAMPLE_BYTES(format), 4);
    out = store_le(out, SAMPLE_BYTES(format), 2);
    out = store_le(out, ROUND_UP(format.bits, 8), 2);
    if (is_extensible) {
        out = store_le(out, DESCRIPTION_BYTES - 18, 2);
        out = store_le(out, format.bits, 2);
        out = store_le(out, mask, 4);
        out = mempcpy(out, "\1\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71", 16);
    }
    const struct chunk *chunk = &container->format_chunk;
    return chunk->size == (size_t)(out - body) &&
           source_matches(&input->source, chunk->body, body, (size_t)chunk->size);
}

static bool rewrites_aiff_format(const struct container *container, struct input *input) {
    const struct audio_format format = input->report.facts.format;
    const int leading_zeros = __builtin_clzll(format.sample_rate);
    uint8_t body[18], *out = body;
    out = store_be(out, format.channels, 2);
    out = store_be(out, input->report.facts.samples, 4);
    out = store_be(out, format.bits, 2);
    out = store_be(out, 16383 + 63 - leading_zeros, 2);
    store_be(out, (uint64_t)format.sample_rate << leading_zeros, 8);
    const struct chunk *chunk = &container->format_chunk;
    if (!source_matches(&input->source, chunk->body, body, sizeof body))
        return false;
    if (container->file.dialect->kind == AIFF)
        return chunk->size == sizeof body;
    return source_matches(&input->source, chunk->body + sizeof body, "NONE", 4) ||
           source_matches(&input->source, chunk->body + sizeof body, "sowt", 4);
}

static bool is_zero(struct input *input, uint64_t start, uint64_t end) {
    return view_is_zero(source_view(&input->source, start, (size_t)(end - start)));
}

static bool rewrites_long_sizes(const struct container *container, struct input *input,
                                uint64_t audio_bytes) {
    uint8_t header[48], *out = mempcpy(header, "RF64\xFF\xFF\xFF\xFFWAVEds64\x1C\0\0\0", 20);
    out = store_le(out, input->source.size - 8, 8);
    out = store_le(out, audio_bytes, 8);
    out = store_le(out, input->report.facts.samples, 8);
    store_le(out, 0, 4);
    return container->audio_chunk.size == UINT32_MAX &&
           source_matches(&input->source, 0, header, sizeof header);
}

static bool rewrites_sizes(const struct container *container, struct input *input) {
    const struct dialect *dialect = container->file.dialect;
    const struct extent *extent = &container->audio.extent;
    const uint64_t audio_bytes = input->report.facts.samples * container->audio.extent.sample_bytes;
    const uint64_t padded_end = extent->end + extent->claim.padding;
    return extent->was_claimed && container->file.end == input->source.size &&
           extent->end - extent->start == audio_bytes && extent->successor == padded_end &&
           is_zero(input, extent->end, padded_end) &&
           (dialect->kind != RF64 || rewrites_long_sizes(container, input, audio_bytes));
}

// Why the decoder would not give back the same file, or NULL.
static const char *find_obstacle(const struct container *container, struct input *input) {
    const struct dialect *dialect = container->file.dialect;
    const struct chunk *audio = &container->audio_chunk;
    if (dialect->kind == RIFX)
        return "it does not write RIFX";
    if (speakers_are_reordered(&input->speakers))
        return "it would leave the channels in FLAC's order, which --channel-map=none avoids";
    if (container->file.start || container->foreign_end != input->source.size)
        return "there are bytes outside the chunks";
    if (container->format_chunk.start > audio->start || container->repeats_chunk ||
        input->report.facts.audio_left_behind)
        return "it needs one format chunk, and after it one chunk of audio";
    if (!(dialect_is_aiff(dialect) ? rewrites_aiff_format : rewrites_wave_format)(container, input))
        return "it would write the format chunk differently";
    if (!input->report.facts.samples || !rewrites_sizes(container, input))
        return "it would write other sizes or padding";
    if (dialect_is_aiff(dialect) && !is_zero(input, audio->body, audio->body + 8))
        return "it cannot write an SSND chunk with an offset or a block size";
    return NULL;
}

void foreign_check(const struct container *container, struct input *input) {
    const char *obstacle = find_obstacle(container, input);
    if (obstacle) {
        input->report.facts.metadata_left_behind = true;
        report_add_warning(
            &input->report,
            "the chunks are kept, but flac -d cannot restore this file byte for byte: %s",
            obstacle);
    } else if (container->description.has_mask && !container->description.channel_mask &&
               !dialect_is_aiff(container->file.dialect)) {
        report_add_warning(&input->report, "to restore this file byte for byte, give flac -d the "
                                           "option --channel-map=none as well");
    }
}
