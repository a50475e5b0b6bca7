#include "container/foreign_layout.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/aiff_dialects.h"
#include "container/aiff_format.h"
#include "container/foreign_blocks.h"
#include "container/wav_format.h"
#include "container/wav_long_sizes.h"

// A pass over the blocks, each of which holds one chunk.
struct gathering {
    struct original *original;
    struct view format_body, long_sizes;
    const struct block *extra;
};

static bool refuse_damaged(const char *problem, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "the foreign metadata is damaged: %s", problem);
}

static bool is_aiff(const struct original *original) {
    return original->dialect == &aiff_dialects[AIFF] || original->dialect == &aiff_dialects[AIFC];
}

static struct view contents_of(const struct block *block) {
    return (struct view){block->body + APPLICATION_ID_BYTES, block->bytes - APPLICATION_ID_BYTES};
}

static void append(struct original *original, struct view view) {
    memcpy(original->bytes + original->count, view.bytes, view.count);
    original->count += view.count;
}

static void append_stretch(const struct gathering *gathering, enum stretch stretch) {
    const struct span span = gathering->original->extra.stretches[stretch];
    if (gathering->extra)
        append(gathering->original,
               (struct view){gathering->extra->body + span.start, span.end - span.start});
}

static const struct dialect *find_dialect(struct view header, const struct dialect *dialects,
                                          size_t count) {
    for (const struct dialect *dialect = dialects; dialect < dialects + count; dialect++) {
        const size_t form_at = chunk_header_bytes(dialect);
        if (header.count == form_at + dialect->name_bytes &&
            memcmp(header.bytes, dialect->magic, dialect->name_bytes) == 0 &&
            memcmp(header.bytes + form_at, dialect->form, dialect->name_bytes) == 0)
            return dialect;
    }
    return NULL;
}

static bool read_file_header(struct original *original, struct view header,
                             struct failure *failure) {
    original->dialect = find_dialect(header, wav_dialects, WAV_VARIANTS);
    if (!original->dialect)
        original->dialect = find_dialect(header, aiff_dialects, AIFF_VARIANTS);
    struct chunk outer;
    if (!original->dialect || !chunk_parse(original->dialect, header, 0, &outer))
        return refuse_damaged("it does not begin as a WAV or an AIFF does", failure);
    original->outer_size = outer.size;
    return true;
}

// `prefix` is what the block holds of the chunk's body.
static bool read_audio_header(struct original *original, const struct chunk *chunk,
                              struct view prefix, struct failure *failure) {
    uint64_t prefix_bytes = is_aiff(original) ? AIFF_AUDIO_PREFIX_BYTES : 0;
    if (prefix_bytes && prefix.count >= prefix_bytes) {
        prefix_bytes += load_be(prefix.bytes, 4);
        original->block_bytes = (uint32_t)load_be(prefix.bytes + 4, 4);
    }
    original->audio_size = chunk->size;
    original->audio_prefix_bytes = prefix.count;
    return prefix.count == prefix_bytes ||
           refuse_damaged("the header of its audio chunk has the wrong length", failure);
}

static bool read_chunk(struct gathering *gathering, struct view view, struct failure *failure) {
    struct original *original = gathering->original;
    struct chunk chunk;
    if (!chunk_parse(original->dialect, view, 0, &chunk))
        return refuse_damaged("a block is too short to be a chunk", failure);
    const struct view held = {view.bytes + chunk.body, view.count - (size_t)chunk.body};
    if (!original->head_bytes && chunk_is(&chunk, is_aiff(original) ? "SSND" : "data")) {
        append_stretch(gathering, BEFORE_SAMPLES);
        original->head_bytes = original->count;
        return read_audio_header(original, &chunk, held, failure);
    }
    if (held.count < chunk.size ||
        held.count - chunk.size > chunk_padding(original->dialect, chunk.size))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the foreign metadata is damaged: its '%s' chunk has the wrong length",
                    chunk.name);
    const struct view body = {held.bytes, (size_t)chunk.size};
    if (!gathering->format_body.bytes && chunk_is(&chunk, is_aiff(original) ? "COMM" : "fmt "))
        gathering->format_body = body;
    if (!gathering->long_sizes.bytes && chunk_is(&chunk, "ds64"))
        gathering->long_sizes = body;
    return true;
}

static bool gather_chunks(struct gathering *gathering, const struct block_list *blocks,
                          struct failure *failure) {
    struct original *original = gathering->original;
    append_stretch(gathering, BEFORE_CHUNKS);
    for (size_t i = 0; i < blocks->count; i++) {
        const struct block *block = &blocks->blocks[i];
        if (!block_is_foreign(block) || block == gathering->extra)
            continue;
        const struct view contents = contents_of(block);
        append(original, contents);
        if (original->dialect ? !read_chunk(gathering, contents, failure)
                              : !read_file_header(original, contents, failure))
            return false;
        if (!block_has_id(block, original->dialect->foreign_id))
            return refuse_damaged("its blocks are of more than one file", failure);
    }
    if (!original->head_bytes || !gathering->format_body.bytes)
        return refuse_damaged("it lacks the format chunk or the audio chunk", failure);
    if (gathering->extra)
        original->count = original->head_bytes;
    append_stretch(gathering, AFTER_SAMPLES);
    return true;
}

static void read_long_sizes(struct original *original, struct view body) {
    struct long_sizes sizes;
    if (!long_sizes_load(&sizes, original->dialect, body))
        return;
    original->outer_size = sizes.outer;
    if (original->audio_size == UINT32_MAX)
        original->audio_size = sizes.audio;
}

static bool read_format(struct original *original, struct view body, struct failure *failure) {
    const struct dialect *dialect = original->dialect;
    struct input unheard = {.tags.is_test = true}; // its warnings were given when it was encoded
    if (is_aiff(original)) {
        const bool is_aifc = dialect == &aiff_dialects[AIFC];
        if (!aiff_format_read(&unheard, is_aifc, body, &original->stored, &original->samples,
                              failure))
            return false;
        original->container = !is_aifc                             ? FLACUDA_CONTAINER_AIFF
                              : original->stored.layout.big_endian ? FLACUDA_CONTAINER_AIFC
                                                                   : FLACUDA_CONTAINER_AIFC_SOWT;
        return true;
    }
    struct wav_mask mask = {0};
    if (!wav_format_read(&unheard, dialect, body, &original->stored, &mask, failure))
        return false;
    original->container = dialect == &wav_dialects[WAVE64] ? FLACUDA_CONTAINER_WAVE64
                          : wav_has_long_sizes(dialect)    ? FLACUDA_CONTAINER_RF64
                          : mask.is_stated                 ? FLACUDA_CONTAINER_EXTENSIBLE_WAV
                                                           : FLACUDA_CONTAINER_LEGACY_WAV;
    return true;
}

static bool fit_format(struct original *original, struct audio_format format,
                       struct failure *failure) {
    struct stored_format *stored = &original->stored;
    struct value_layout *layout = &stored->layout;
    if (layout->coding != PCM_SIGNED && layout->coding != PCM_UNSIGNED)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "mu-law and A-law are decoded only as linear PCM");
    // An AIFF's rate may have had a fraction, which flac rounds down. Samples that used more bits
    // than the header states were encoded with all of theirs.
    const uint32_t room = 8 * layout->width;
    const bool fits =
        stored->channels == format.channels &&
        stored->sample_rate - format.sample_rate <= is_aiff(original) &&
        (format.bits == GREATER(layout->bits, FLAC_MIN_BITS) || format.bits == room) &&
        format.bits + original->extra.headroom <= room && room <= FLAC_MAX_BITS;
    if (!fits)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the foreign metadata does not fit the audio: it is for %u channels of %u bits "
                    "at %u Hz",
                    stored->channels, layout->bits, stored->sample_rate);
    layout->bits = format.bits;
    layout->headroom = original->extra.headroom;
    return true;
}

bool original_read(struct original *original, const struct block_list *blocks,
                   struct audio_format format, struct failure *failure) {
    *original = (struct original){0};
    struct gathering gathering = {.original = original};
    size_t room = 0;
    bool has_chunks = false;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct block *block = &blocks->blocks[i];
        if (block_has_id(block, FOREIGN_EXTRA_ID))
            gathering.extra = block;
        else
            has_chunks |= block_is_foreign(block);
        room += block_is_foreign(block) ? block->bytes : 0;
    }
    if (!has_chunks || !room)
        return true;
    original->has_extra = gathering.extra;
    if (gathering.extra && !foreign_extra_load(&original->extra, gathering.extra, format.channels))
        return refuse_damaged("its '" FOREIGN_EXTRA_ID "' block cannot be read", failure);
    original->bytes = malloc(room);
    if (!original->bytes)
        return fail_out_of_memory(failure);
    if (!gather_chunks(&gathering, blocks, failure))
        return false;
    read_long_sizes(original, gathering.long_sizes);
    if (!read_format(original, gathering.format_body, failure))
        return refuse_damaged("its format chunk does not describe PCM", failure);
    return fit_format(original, format, failure);
}

void original_free(struct original *original) {
    free(original->bytes);
}

bool original_is_of(const struct original *original, flacuda_container container) {
    if (container == FLACUDA_CONTAINER_WAV)
        return !is_aiff(original) && original->container != FLACUDA_CONTAINER_WAVE64;
    if (container == FLACUDA_CONTAINER_AIFF || container == FLACUDA_CONTAINER_AIFC)
        return is_aiff(original);
    return container == FLACUDA_CONTAINER_DEFAULT || container == original->container;
}

const char *original_kind(const struct original *original) {
    static const char *const kinds[] = {[FLACUDA_CONTAINER_LEGACY_WAV] = "a plain WAV",
                                        [FLACUDA_CONTAINER_EXTENSIBLE_WAV] = "an extensible WAV",
                                        [FLACUDA_CONTAINER_RF64] = "RF64",
                                        [FLACUDA_CONTAINER_WAVE64] = "Wave64",
                                        [FLACUDA_CONTAINER_AIFF] = "AIFF",
                                        [FLACUDA_CONTAINER_AIFC] = "AIFF-C",
                                        [FLACUDA_CONTAINER_AIFC_SOWT] = "little-endian AIFF-C"};
    return kinds[original->container];
}
