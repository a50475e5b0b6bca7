#include "container/loose_tags.h"

#include <string.h>

#include "base/ascii.h"
#include "base/bytes.h"
#include "base/portable.h"
#include "container/input_limits.h"
#include "container/refusals.h"
#include "tags/id3.h"
#include "tags/id3v1.h"
#include "tags/id3v2_frames.h"

enum { APE_MARKER_BYTES = 32 };

static const struct loose_tag NO_TAG = {0};

// "TAG" alone turns up in samples now and then, so the year or else all the text must look right.
static bool id3v1_is_at(struct source *source, uint64_t offset) {
    enum { YEAR = 93, TEXT_END = 125 };
    const struct view view = source_view(source, offset, ID3V1_BYTES);
    if (view.count < ID3V1_BYTES || memcmp(view.bytes, "TAG", 3) != 0)
        return false;
    bool has_year = true, has_text = true;
    for (size_t i = YEAR; i < YEAR + 4; i++)
        has_year &= strchr("0123456789 ", view.bytes[i]) != NULL; // strchr finds a NUL too
    for (size_t i = 0; i < TEXT_END; i++)
        has_text &= !view.bytes[i] || view.bytes[i] >= ' ';
    return has_year || has_text;
}

// Each of ID3v1's extensions comes just before the tag itself.
static struct loose_tag id3v1_at(struct source *source, uint64_t offset) {
    static const struct {
        const char *magic;
        size_t bytes;
    } extensions[] = {{"TAG+", 227}, {"EXT", 128}};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (source_matches(source, offset, extensions[i].magic, strlen(extensions[i].magic)) &&
            id3v1_is_at(source, offset + extensions[i].bytes))
            return (struct loose_tag){extensions[i].bytes, "an extended ID3v1 tag", false};
    return id3v1_is_at(source, offset) ? (struct loose_tag){.bytes = ID3V1_BYTES} : NO_TAG;
}

uint64_t loose_id3v2_size_at(struct source *source, uint64_t offset) {
    return id3v2_size(source_view(source, offset, ID3V2_HEADER_BYTES));
}

// Samples can spell the header alone, so the tag is distinct only if a frame's name follows it.
static struct loose_tag id3v2_at(struct source *source, uint64_t offset) {
    enum { FIRST_FRAME = 10, NAME_END = FIRST_FRAME + 3 };
    struct loose_tag tag = {.bytes = loose_id3v2_size_at(source, offset)};
    const struct view view = source_view(source, offset, NAME_END);
    tag.is_distinct = tag.bytes > NAME_END && view.count == NAME_END && view.bytes[3] >= 2 &&
                      !view.bytes[4] && !(view.bytes[5] & 15);
    for (size_t i = FIRST_FRAME; tag.is_distinct && i < NAME_END; i++)
        tag.is_distinct = view.bytes[i] >= '0' && view.bytes[i] <= 'Z';
    return tag;
}

// Version 1 ends with "LYRICSEND", and version 2 with "LYRICS200".
static struct loose_tag lyrics3_at(struct source *source, uint64_t offset) {
    enum { END_BYTES = 9, MAX_BYTES = 999999 + 6 + END_BYTES };
    if (!source_matches(source, offset, "LYRICSBEGIN", 11))
        return NO_TAG;
    const struct view view = source_view(source, offset, MAX_BYTES);
    struct loose_tag tag = {HUGE_SIZE, "a Lyrics3 tag", true};
    for (size_t at = 0; tag.bytes == HUGE_SIZE && at + END_BYTES <= view.count; at++)
        if (memcmp(view.bytes + at, "LYRICSEND", END_BYTES) == 0 ||
            memcmp(view.bytes + at, "LYRICS200", END_BYTES) == 0)
            tag.bytes = at + END_BYTES;
    return tag;
}

// An APE tag ends in a footer, and may begin with a header of the same form. Both state the size
// of the items and the footer.
static uint64_t ape_size_at(struct source *source, uint64_t offset, bool in_header) {
    const struct view view = source_view(source, offset, APE_MARKER_BYTES);
    if (view.count < APE_MARKER_BYTES || memcmp(view.bytes, "APETAGEX", 8) != 0)
        return 0;
    const uint64_t size = load_le(view.bytes + 12, 4), flags = load_le(view.bytes + 20, 4);
    const bool is_header = flags >> 29 & 1, lacks_footer = flags >> 30 & 1;
    return is_header == in_header && (lacks_footer || size >= APE_MARKER_BYTES) ? size : 0;
}

bool loose_ape_footer_at(struct source *source, uint64_t offset, uint64_t *bytes_before) {
    const uint64_t size = ape_size_at(source, offset, false);
    *bytes_before = size - APE_MARKER_BYTES;
    return size >= APE_MARKER_BYTES;
}

// An item is the size of its value, flags, a name that a NUL ends, and the value. Returns 0 if the
// bytes are no item.
static uint64_t ape_item_bytes(struct source *source, uint64_t offset) {
    enum { NAME = 8, MAX_NAME_BYTES = 255, UNDEFINED_FLAGS = 0x1FFFFFF8 };
    const struct view view = source_view(source, offset, NAME + MAX_NAME_BYTES + 1);
    size_t end = NAME;
    while (end < view.count && ascii_is_printable(view.bytes[end]))
        end++;
    if (end == NAME || end >= view.count || view.bytes[end] ||
        load_le(view.bytes + 4, 4) & UNDEFINED_FLAGS)
        return 0;
    return end + 1 + load_le(view.bytes, 4);
}

static struct loose_tag ape_tag(uint64_t bytes) {
    return (struct loose_tag){bytes, "an APE tag", true};
}

static struct loose_tag ape_without_header_at(struct source *source, uint64_t offset) {
    uint64_t at = offset, bytes_before;
    for (size_t count = 0; count <= MAX_CARRIED_TAGS; count++) {
        if (loose_ape_footer_at(source, at, &bytes_before))
            return bytes_before == at - offset ? ape_tag(bytes_before + APE_MARKER_BYTES) : NO_TAG;
        const uint64_t item = ape_item_bytes(source, at);
        if (!item)
            break;
        at += item;
    }
    return NO_TAG;
}

struct loose_tag loose_tag_with_header_at(struct source *source, uint64_t offset) {
    const uint64_t held = source_hold(source, offset);
    const uint64_t ape_size = ape_size_at(source, offset, true);
    struct loose_tag tag =
        ape_size ? ape_tag(APE_MARKER_BYTES + ape_size) : id3v2_at(source, offset);
    if (!tag.bytes)
        tag = id3v1_at(source, offset);
    if (!tag.bytes)
        tag = lyrics3_at(source, offset);
    source_end_hold(source, held);
    return tag;
}

struct loose_tag loose_tag_at(struct source *source, uint64_t offset) {
    const uint64_t held = source_hold(source, offset);
    struct loose_tag tag = loose_tag_with_header_at(source, offset);
    if (!tag.bytes)
        tag = ape_without_header_at(source, offset);
    source_end_hold(source, held);
    return tag;
}

bool loose_tag_read(struct input *input, struct loose_tag tag, uint64_t *offset,
                    struct failure *failure) {
    struct source *source = &input->source;
    const uint64_t start = *offset;
    *offset += tag.bytes;
    if (tag.description) {
        tags_leave_behind(&input->tags, "%s", tag.description);
        return source_reaches(source, *offset) ||
               fail(failure, FLACUDA_ERROR_INPUT, "%s runs past the end of the file",
                    tag.description);
    }
    if (!reader_count_metadata(input, tag.bytes, failure))
        return false;
    const struct view view = source_view(source, start, (size_t)tag.bytes);
    if (view.count < tag.bytes)
        return fail(failure, FLACUDA_ERROR_INPUT, "an ID3 tag runs past the end of the file");
    return id3_read(&input->tags, view, failure);
}

bool loose_tags_read(struct input *input, uint64_t *offset, struct failure *failure) {
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        const struct loose_tag tag = loose_tag_at(&input->source, *offset);
        if (!tag.bytes)
            return true;
        if (!loose_tag_read(input, tag, offset, failure))
            return false;
    }
    return refuse_too_many_parts(failure);
}
