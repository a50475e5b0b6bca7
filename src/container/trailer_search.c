#include "container/trailer_search.h"

#include "base/bytes.h"
#include "base/portable.h"
#include "container/loose_tags.h"

enum { VIEW_BYTES = 16 * 1024, WORD_BYTES = 3 };
enum { FIRST_PAIR = 1, SECOND_PAIR = 2 };

static size_t pair_index(const uint8_t *bytes) {
    return (bytes[0] | (size_t)bytes[1] << 8) % SEARCH_TABLE_BYTES;
}

static void seek_word(struct trailer_search *search, const char *word) {
    search->pairs[pair_index((const uint8_t *)word)] |= FIRST_PAIR;
    search->pairs[pair_index((const uint8_t *)word + 1)] |= SECOND_PAIR;
}

void trailer_search_begin(struct trailer_search *search, struct input *input,
                          const struct chunk_file *file, uint64_t start) {
    static const char *const tag_words[] = {"ID3", "TAG", "EXT", "APE", "LYR"};
    *search = (struct trailer_search){.source = &input->source,
                                      .file = file,
                                      .own = input->signature,
                                      .floor = start,
                                      .next = start,
                                      .found = UINT64_MAX,
                                      .expected = UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(tag_words); i++)
        seek_word(search, tag_words[i]);
    for (size_t i = 0; i < signature_count; i++)
        if (signature_marks_a_join(&signatures[i], search->own))
            seek_word(search, signatures[i].pattern + signatures[i].anchor);
    for (size_t i = 0; file && file->dialect->known_chunks[i].name; i++)
        seek_word(search, file->dialect->known_chunks[i].name);
}

static bool may_begin_word(const uint8_t *pairs, const uint8_t *bytes) {
    return pairs[pair_index(bytes)] & FIRST_PAIR && pairs[pair_index(bytes + 1)] & SECOND_PAIR;
}

// The first place in `bytes` that may begin a word that is sought, or else `count`.
static size_t find_word(const uint8_t *pairs, const uint8_t *bytes, size_t count) {
    enum { STRIDE = 8 };
    for (size_t at = 0; at + WORD_BYTES <= count; at += STRIDE) {
        // One of a word's two pairs starts at an odd place, so those alone rule most strides out.
        const uint8_t *odd = bytes + at + 1;
        if (at + STRIDE < count && !(pairs[pair_index(odd)] | pairs[pair_index(odd + 2)] |
                                     pairs[pair_index(odd + 4)] | pairs[pair_index(odd + 6)]))
            continue;
        for (size_t i = at; i < at + STRIDE && i + WORD_BYTES <= count; i++)
            if (may_begin_word(pairs, bytes + i))
                return i;
    }
    return count;
}

struct part {
    enum { NO_PART, UNKNOWN_PART, LIKELY_PART, CERTAIN_PART } likeness;
    uint64_t end;
};

// Whether the body begins as its name says, which is too much for samples to spell by chance.
static bool chunk_is_distinct(struct source *source, const struct chunk *chunk) {
    if (chunk->role == CHUNK_ID3)
        return loose_id3v2_size_at(source, chunk->body);
    return chunk->role == CHUNK_LIST && (source_matches(source, chunk->body, "INFO", 4) ||
                                         source_matches(source, chunk->body, "adtl", 4));
}

static struct part part_at(const struct trailer_search *search, uint64_t offset) {
    struct source *source = search->source;
    if (signature_of_join(source, offset, search->own))
        return (struct part){CERTAIN_PART, 0};
    const struct loose_tag tag = loose_tag_with_header_at(source, offset);
    if (tag.bytes)
        return (struct part){tag.is_distinct ? CERTAIN_PART : LIKELY_PART, offset + tag.bytes};
    struct chunk chunk;
    if (!search->file || !chunk_at(search->file, offset, &chunk))
        return (struct part){NO_PART, 0};
    if (chunk_is_distinct(source, &chunk))
        return (struct part){CERTAIN_PART, 0};
    return (struct part){chunk.role == CHUNK_UNKNOWN ? UNKNOWN_PART : LIKELY_PART,
                         chunk.body + chunk.size};
}

// Whether all that is left from `offset` is a little padding, or a stray line end.
static bool is_near_end(struct source *source, uint64_t offset) {
    enum { MAX_ZEROS = 4096, MAX_STRAY_BYTES = 4 };
    const uint64_t end = source_skip_zeros(source, offset, MAX_ZEROS);
    source_view(source, end, MAX_STRAY_BYTES + 1);
    return end <= source->size && source->size - end <= MAX_STRAY_BYTES;
}

// Whether the part from `start` to `end` is followed by another, or by the end of the input. Chunks
// of unknown names may come between. Only a small part may stop a little short of the end, since a
// large size could land near it by chance.
static bool end_is_confirmed(const struct trailer_search *search, uint64_t start, uint64_t end) {
    enum { MAX_UNKNOWN_PARTS = 8 };
    struct source *source = search->source;
    for (size_t count = 0; count <= MAX_UNKNOWN_PARTS; count++) {
        const uint64_t padded =
            end + (search->file ? chunk_padding(search->file->dialect, end - start) : 0);
        const struct part unpadded = part_at(search, end), next = part_at(search, padded);
        const uint64_t known_end = LESSER(search->found, source->size);
        if (unpadded.likeness >= LIKELY_PART || next.likeness >= LIKELY_PART || end == known_end ||
            padded == known_end || (end - start <= LOOKAHEAD_BYTES && is_near_end(source, end)))
            return true;
        if (next.likeness == NO_PART)
            break;
        start = padded;
        end = next.end;
    }
    return false;
}

static bool begins_trailer(const struct trailer_search *search, uint64_t offset) {
    const struct part part = part_at(search, offset);
    return part.likeness == CERTAIN_PART ||
           (part.likeness == LIKELY_PART &&
            (offset == search->expected || end_is_confirmed(search, offset, part.end)));
}

static void try_word(struct trailer_search *search, uint64_t offset) {
    struct source *source = search->source;
    const size_t anchor = search->own ? search->own->anchor : 0;
    uint64_t tag_bytes;
    search->next = offset + 1;
    if (begins_trailer(search, offset)) {
        search->found = offset;
    } else if (anchor && offset >= search->floor + anchor &&
               signature_at(source, offset - anchor) == search->own) {
        search->found = offset - anchor;
    } else if (search->found == UINT64_MAX && loose_ape_footer_at(source, offset, &tag_bytes)) {
        // This tag was not known when the parts just before it were judged, so judge them again.
        search->found = offset - LESSER(tag_bytes, offset);
        const uint64_t again = search->found - LESSER(search->found, LOOKAHEAD_BYTES / 2);
        search->next = GREATER(again, GREATER(search->floor, source_earliest(source)));
    }
}

bool trailer_search_advance(struct trailer_search *search, uint64_t limit) {
    for (;;) {
        const uint64_t stop = search->found == UINT64_MAX ? limit : search->found;
        if (search->next >= stop)
            break;
        const uint64_t count = LESSER(stop - search->next, VIEW_BYTES - search->next % VIEW_BYTES);
        const struct view view =
            source_view(search->source, search->next, (size_t)count + WORD_BYTES - 1);
        if (!view.count)
            break;
        const size_t at = find_word(search->pairs, view.bytes, view.count);
        if (at < LESSER(count, view.count))
            try_word(search, search->next + at);
        else
            search->next += count;
    }
    return search->found != UINT64_MAX;
}

static bool is_spelled_as_a_name(const char *name) {
    for (size_t i = 0; i < 4; i++) {
        const bool is_letter = (name[i] | 0x20) >= 'a' && (name[i] | 0x20) <= 'z';
        if (!is_letter && (i < 3 || (name[i] != ' ' && (name[i] < '0' || name[i] > '9'))))
            return false;
    }
    return true;
}

static bool follows_whole_samples(const struct dialect *dialect, uint64_t bytes,
                                  size_t sample_bytes) {
    const uint64_t whole = bytes - bytes % sample_bytes;
    return bytes == whole || bytes == whole + chunk_padding(dialect, whole);
}

uint64_t trailer_search_back(const struct chunk_file *file, uint64_t start, size_t sample_bytes,
                             uint64_t floor, uint64_t end) {
    enum { MAX_CHUNK_BYTES = 16 << 20 };
    const struct dialect *dialect = file->dialect;
    const size_t header_bytes = chunk_header_bytes(dialect);
    const size_t low_byte = dialect->big_endian ? header_bytes - 1 : dialect->name_bytes;
    const size_t uncounted = dialect->size_counts_header ? 0 : header_bytes;
    floor = GREATER(floor, end - LESSER(end, MAX_CHUNK_BYTES));
    uint64_t earliest = end;
    for (uint64_t top = end, bottom; top > floor; top = bottom) {
        bottom = top - LESSER(top - floor, VIEW_BYTES);
        const struct view view =
            source_view(file->source, bottom, (size_t)(LESSER(top + header_bytes, end) - bottom));
        for (size_t at = view.count - LESSER(view.count, header_bytes); at-- > 0;) {
            // Nearly every place fails this cheap test of its size, and is not parsed.
            const uint8_t slack =
                (uint8_t)(end - bottom - at - uncounted - view.bytes[at + low_byte]);
            struct chunk chunk;
            if (slack < dialect->alignment &&
                chunk_parse(dialect, (struct view){view.bytes + at, header_bytes}, bottom + at,
                            &chunk) &&
                chunk.size && chunk.body + chunk.size + slack == end &&
                is_spelled_as_a_name(chunk.name)) {
                end = chunk.start;
                if (follows_whole_samples(dialect, end - start, sample_bytes))
                    earliest = end;
            }
        }
    }
    return earliest;
}
