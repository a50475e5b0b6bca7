// libid3tag has no limits: it inflates compressed frames to any size, and spends 8 bytes on each
// character and hundreds on each frame. So the sizes of a tag's frames are added up before it runs.
#include <string.h>

#include "base/portable.h"
#include "input/tags.h"

struct cursor {
    struct view rest;
    bool is_unsynchronised; // a zero follows each 0xFF, and no size counts it
};

// Returns the bytes as a number, of which each gives `bits` bits.
static uint64_t take(struct cursor *cursor, uint64_t count, unsigned bits) {
    uint64_t value = 0;
    for (struct view *rest = &cursor->rest; count && rest->count; count--) {
        const uint8_t byte = rest->bytes[0];
        const size_t used =
            cursor->is_unsynchronised && byte == 0xFF && rest->count > 1 && !rest->bytes[1] ? 2 : 1;
        value = value << bits | (byte & ((1U << bits) - 1));
        *rest = (struct view){rest->bytes + used, rest->count - used};
    }
    return value;
}

static bool is_binary(const uint8_t *name) {
    static const char *const starts[] = {"API", "PIC", "GEO", "PRI"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (memcmp(name, starts[i], 3) == 0)
            return true;
    return false;
}

bool id3v2_check_limits(struct tags *tags, struct view tag, bool *is_compressed,
                        struct failure *failure) {
    enum { UNSYNCHRONISED = 0x80, EXTENDED_HEADER = 0x40 };
    struct cursor cursor = {tag, false};
    const uint64_t version = take(&cursor, 4, 8) & 0xFF, flags = take(&cursor, 2, 8);
    const uint64_t size = take(&cursor, 4, 7);
    if (size < cursor.rest.count)
        cursor.rest.count = (size_t)size;
    cursor.is_unsynchronised = version < 4 && flags & UNSYNCHRONISED;

    const unsigned field_bytes = version == 2 ? 3 : 4, size_bits = version == 4 ? 7 : 8;
    if (version > 2 && flags & EXTENDED_HEADER)
        take(&cursor, take(&cursor, 4, size_bits) - (version == 4 ? 4 : 0), 8);
    *is_compressed = false;
    while (cursor.rest.count > field_bytes && cursor.rest.bytes[0]) {
        const bool counts_as_text = !is_binary(cursor.rest.bytes);
        take(&cursor, field_bytes, 8);
        const uint64_t bytes = take(&cursor, field_bytes, size_bits);
        if (version > 2 && take(&cursor, 2, 8) & (version == 4 ? 0x08 : 0x80))
            *is_compressed = true;
        if (bytes > cursor.rest.count)
            break; // libid3tag gives up here too
        take(&cursor, bytes, 8);
        tags->id3_text_bytes += counts_as_text ? bytes : 0;
        if (++tags->id3_frames > MAX_CARRIED_TAGS)
            return tags_refuse_count(failure);
        if (tags->id3_text_bytes > MAX_ID3_TEXT_BYTES)
            return fail(failure, FLACUDA_ERROR_INPUT, "the ID3 text is over the limit of %d MiB",
                        MAX_ID3_TEXT_BYTES >> 20);
    }
    return true;
}
