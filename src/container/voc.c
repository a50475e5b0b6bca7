// Reads Creative's VOC, where one block holds all of the audio.
#include <string.h>

#include "base/bytes.h"
#include "container/refusals.h"
#include "container/uncompressed.h"

enum { FILE_HEADER_BYTES = 26, BLOCK_HEADER_BYTES = 4, MAX_FORMAT_BYTES = 12 };
enum block_kind { CLOSING, OLD_SOUND, MARKER = 4, TEXT, STEREO_FORMAT = 8, SOUND };
enum coding { UNSIGNED_8, LAST_ADPCM = 3, SIGNED_16, A_LAW = 6, MU_LAW };

static bool voc_begins_at(struct source *source, uint64_t start) {
    return source_matches(source, start, "Creative Voice File\x1A", 20);
}

static bool refuse_blocks(struct failure *failure) {
    return refuse_container(failure, "a VOC file of several blocks");
}

static bool find_layout(uint32_t coding, struct value_layout *layout, struct failure *failure) {
    if (coding == UNSIGNED_8 || coding == SIGNED_16)
        *layout = coding ? layout_of_width(PCM_SIGNED, 2, false)
                         : layout_of_width(PCM_UNSIGNED, 1, false);
    else if (coding == A_LAW || coding == MU_LAW)
        *layout = layout_companded(coding == A_LAW ? PCM_A_LAW : PCM_MU_LAW);
    else
        return coding <= LAST_ADPCM ? refuse_lossy(failure, "ADPCM")
                                    : refuse_container(failure, "this VOC file's coding");
    return true;
}

// Returns the size of the format at the front of a block of sound.
static size_t read_format(enum block_kind kind, const uint8_t *body, struct stored_format *stored,
                          uint32_t *coding) {
    if (kind == SOUND) {
        stored->sample_rate = (uint32_t)load_le(body, 4);
        stored->channels = body[5];
        *coding = (uint32_t)load_le(body + 6, 2);
        if (*coding == UNSIGNED_8 && body[4] == 16) // as old versions of SoX write
            *coding = SIGNED_16;
        return MAX_FORMAT_BYTES;
    }
    if (kind == STEREO_FORMAT) { // this overrules the format in the next block
        stored->channels = body[3] ? 2 : 1;
        stored->sample_rate = 256000000 / stored->channels / (65536 - (uint32_t)load_le(body, 2));
        *coding = body[2];
    } else if (!stored->channels) {
        stored->channels = 1;
        stored->sample_rate = 1000000 / (256 - body[0]);
        *coding = body[1];
    }
    return 2;
}

static bool closes_at(struct input *input, uint64_t offset) {
    return source_matches(&input->source, offset, "", 1) &&
           trailer_begins_at(input, NULL, offset + 1);
}

// Programs get a block's size wrong in a few known ways. The place of the closing block shows
// which.
static uint64_t true_end(struct input *input, uint64_t end, const struct stored_format *stored,
                         bool is_from_sox) {
    enum { WRAP_BYTES = 1 << 24, LEFT_OUT_BY_SOX = 8 };
    const bool is_mono_companded = stored->layout.coding >= PCM_MU_LAW && stored->channels == 1;
    for (uint64_t at = end; at <= input->source.size; at += WRAP_BYTES) {
        if (closes_at(input, at))
            return at;
        if (is_from_sox && closes_at(input, at + LEFT_OUT_BY_SOX))
            return at + LEFT_OUT_BY_SOX;
        if (is_mono_companded && closes_at(input, at - 1)) // libsndfile counts the closing block
            return at - 1;
    }
    return end + (is_from_sox ? LEFT_OUT_BY_SOX : 0);
}

static bool open_sound(struct input *input, const struct stored_format *stored, uint64_t start,
                       uint64_t end, struct failure *failure) {
    const struct view next = source_view(&input->source, end, 1);
    if (end > start && next.count && next.bytes[0] != CLOSING && next.bytes[0] <= SOUND)
        return refuse_blocks(failure);
    input->facts.metadata_left_behind = true; // text and markers are not read
    return uncompressed_open(input, stored,
                             &(struct claim){.start = start, .end = end, .padding = 1}, failure);
}

static bool open_voc(struct input *input, uint64_t start, struct failure *failure) {
    // Only SoX writes the newer block of sound into a file of the older version.
    const bool is_old_version = source_matches(&input->source, start + 22, "\x0A\1", 2);
    struct stored_format stored = {0};
    uint32_t coding = UNSIGNED_8;
    uint64_t at = start + FILE_HEADER_BYTES;
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        uint8_t block[BLOCK_HEADER_BYTES + MAX_FORMAT_BYTES] = {0};
        const struct view view = source_view(&input->source, at, sizeof block);
        if (view.count < BLOCK_HEADER_BYTES)
            return refuse_early_end(failure);
        memcpy(block, view.bytes, view.count);
        const enum block_kind kind = block[0];
        const uint64_t body = at + BLOCK_HEADER_BYTES;
        at = body + load_le(block + 1, 3);
        if (kind == MARKER || kind == TEXT)
            continue;
        if (kind != OLD_SOUND && kind != SOUND && kind != STEREO_FORMAT)
            return refuse_blocks(failure);
        const uint64_t audio =
            body + read_format(kind, block + BLOCK_HEADER_BYTES, &stored, &coding);
        if (kind != STEREO_FORMAT)
            return find_layout(coding, &stored.layout, failure) &&
                   open_sound(input, &stored, audio,
                              true_end(input, at, &stored, is_old_version && kind == SOUND),
                              failure);
    }
    return refuse_too_many_parts(failure);
}

const struct container_reader voc_reader = {
    .begins_at = voc_begins_at, .open = open_voc, .needs_file = true};
