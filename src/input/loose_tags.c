// Finds the tags that lie outside a file's own structure.
#include "input/loose_tags.h"

#include <string.h>

#include "base/portable.h"
#include "format/bytes.h"

enum { ID3V1_BYTES = 128, ID3V2_HEADER_BYTES = 10, APE_HEADER_BYTES = 32 };

// An APE tag ends in a footer, and may begin with a header of the same form.
struct ape_marker {
    uint64_t tag_bytes;
    bool is_header;
};

static bool ape_marker_at(struct source *source, uint64_t offset, struct ape_marker *marker) {
    const struct view view = source_view(source, offset, APE_HEADER_BYTES);
    if (view.count < APE_HEADER_BYTES || memcmp(view.bytes, "APETAGEX", 8) != 0)
        return false;
    const uint64_t flags = load_le(view.bytes + 20, 4);
    marker->tag_bytes = load_le(view.bytes + 12, 4) + (flags >> 31 ? APE_HEADER_BYTES : 0);
    marker->is_header = flags >> 29 & 1;
    return marker->tag_bytes >= APE_HEADER_BYTES;
}

// "TAG" alone turns up in samples now and then, so the year must look like one too.
static bool id3v1_is_at(struct source *source, uint64_t offset) {
    enum { YEAR = 93 };
    const struct view view = source_view(source, offset, ID3V1_BYTES + 1);
    if (view.count != ID3V1_BYTES || memcmp(view.bytes, "TAG", 3) != 0)
        return false;
    for (size_t i = YEAR; i < YEAR + 4; i++)
        if (!strchr("0123456789 ", view.bytes[i])) // which matches a NUL as well
            return false;
    return true;
}

static uint64_t id3_bytes_at(struct source *source, uint64_t offset) {
    return id3v1_is_at(source, offset) ? ID3V1_BYTES : id3v2_size_at(source, offset);
}

bool loose_tag_is_at(struct source *source, uint64_t offset) {
    struct ape_marker marker;
    return id3_bytes_at(source, offset) || ape_marker_at(source, offset, &marker);
}

bool loose_tags_read(struct tags *tags, struct source *source, uint64_t *offset,
                     struct failure *failure) {
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        struct ape_marker marker;
        const uint64_t bytes = id3_bytes_at(source, *offset);
        if (bytes) {
            if (!report_metadata_bytes(tags->report, bytes, failure))
                return false;
            const struct view view = source_view(source, *offset, (size_t)bytes);
            if (view.count < bytes)
                return fail(failure, FLACUDA_ERROR_INPUT,
                            "an ID3 tag runs past the end of the file");
            if (!id3_read(tags, view, failure))
                return false;
            *offset += bytes;
        } else if (ape_marker_at(source, *offset, &marker) && marker.is_header) {
            report_left_behind(tags->report, "an APE tag");
            *offset += marker.tag_bytes;
        } else {
            return true;
        }
    }
    return fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d ID3 or APE tags", MAX_CHUNKS);
}

uint64_t loose_tags_at_end(struct source *source, uint64_t floor) {
    uint64_t end = source->size;
    if (end >= floor + ID3V1_BYTES && id3v1_is_at(source, end - ID3V1_BYTES))
        end -= ID3V1_BYTES;
    struct ape_marker marker;
    if (end >= floor + APE_HEADER_BYTES && ape_marker_at(source, end - APE_HEADER_BYTES, &marker) &&
        marker.tag_bytes <= end - floor)
        end -= marker.tag_bytes;
    return end;
}

uint64_t loose_id3v2_before(struct source *source, uint64_t floor, uint64_t end) {
    floor = GREATER(floor, end - LESSER(end, LOOKAHEAD_BYTES));
    const struct view tail = source_view(source, floor, (size_t)(end - floor));
    for (size_t at = 0; at + ID3V2_HEADER_BYTES <= tail.count; at++)
        if (tail.bytes[at] == 'I' && id3v2_size_at(source, floor + at) == tail.count - at)
            return floor + at;
    return end;
}
