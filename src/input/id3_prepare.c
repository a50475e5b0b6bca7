// Makes an ID3v2 tag safe to give to libid3tag, which has no limits: it inflates compressed frames
// to any size, and spends 8 bytes on each character and hundreds on each frame. So the sizes of the
// frames are added up before it runs.
#include <string.h>

#include "base/portable.h"
#include "input/id3_text.h"

enum { FLAGS_AT = 5, HEADER_BYTES = 10, UNSYNCHRONISED = 0x80, EXTENDED_HEADER = 0x40 };
enum { V3_COMPRESSED = 0x80, V4_COMPRESSED = 0x08, V4_UNSYNCHRONISED = 0x02, V4_HAS_LENGTH = 0x01 };

static bool is_binary(const uint8_t *name) {
    static const char *const starts[] = {"API", "PIC", "GEO", "PRI"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (memcmp(name, starts[i], 3) == 0)
            return true;
    return false;
}

static bool count_frame(struct tags *tags, const uint8_t *name, size_t bytes,
                        struct failure *failure) {
    tags->id3_text_bytes += is_binary(name) ? 0 : bytes;
    if (++tags->id3_frames > MAX_CARRIED_TAGS)
        return tags_refuse_count(failure);
    return tags->id3_text_bytes <= MAX_ID3_TEXT_BYTES ||
           fail(failure, FLACUDA_ERROR_INPUT, "the ID3 text is over the limit of %d MiB",
                MAX_ID3_TEXT_BYTES >> 20);
}

// It may hold a CRC, which a rewritten frame would break. Padding takes its place.
static void remove_extended_header(uint8_t *tag, struct id3_cursor cursor, unsigned version) {
    const size_t bytes = cursor.rest.count;
    id3_take(&cursor, version == 4 ? id3_take(&cursor, 4, 7) - 4 : id3_take(&cursor, 4, 8), 8);
    if (!cursor.rest.count)
        return; // it is damaged, which libid3tag will say
    memmove(tag + HEADER_BYTES, cursor.rest.bytes, cursor.rest.count);
    memset(tag + HEADER_BYTES + cursor.rest.count, 0, bytes - cursor.rest.count);
    tag[FLAGS_AT] &= (uint8_t)~EXTENDED_HEADER;
}

static struct id3_cursor take_body(struct id3_cursor *cursor, uint64_t bytes, uint64_t v4_flags) {
    struct id3_cursor body = *cursor;
    id3_take(cursor, bytes, 8);
    body.rest.count -= cursor->rest.count;
    if (v4_flags & V4_HAS_LENGTH)
        id3_take(&body, 4, 7);
    if (v4_flags & V4_UNSYNCHRONISED)
        body.is_unsynchronised = true;
    return body;
}

bool id3v2_prepare(struct tags *tags, uint8_t *tag, size_t tag_bytes, bool *is_compressed,
                   struct failure *failure) {
    struct id3_cursor cursor = {{tag, tag_bytes}, false};
    const unsigned version = id3_take(&cursor, 4, 8) & 0xFF, flags = id3_take(&cursor, 2, 8) & 0xFF;
    const uint64_t size = id3_take(&cursor, 4, 7);
    if (size < cursor.rest.count)
        cursor.rest.count = (size_t)size;
    cursor.is_unsynchronised = version < 4 && flags & UNSYNCHRONISED;
    if (version > 2 && flags & EXTENDED_HEADER)
        remove_extended_header(tag, cursor, version);

    const unsigned field_bytes = version == 2 ? 3 : 4, size_bits = version == 4 ? 7 : 8;
    *is_compressed = false;
    while (cursor.rest.count > field_bytes && cursor.rest.bytes[0]) {
        uint8_t *name = tag + (cursor.rest.bytes - tag);
        id3_take(&cursor, field_bytes, 8);
        const uint64_t bytes = id3_take(&cursor, field_bytes, size_bits);
        const uint64_t frame_flags = version > 2 ? id3_take(&cursor, 2, 8) : 0;
        if (frame_flags & (version == 4 ? V4_COMPRESSED : V3_COMPRESSED))
            *is_compressed = true;
        if (bytes > cursor.rest.count)
            break; // libid3tag gives up here too
        const struct id3_cursor body = take_body(&cursor, bytes, version == 4 ? frame_flags : 0);
        if (!count_frame(tags, name, (size_t)bytes, failure) ||
            !id3_protect_text(tags->report, name, body, version, failure))
            return false;
    }
    return true;
}
