// Makes an ID3v2 tag safe to give to libid3tag, which has two faults.
//
// It has no limits: it inflates compressed frames to any size, and spends 8 bytes on each character
// and hundreds on each frame. So the sizes of the frames are added up before it runs.
//
// It drops text without a word. So frames get names under which it reads them whole.
#include <string.h>

#include "base/portable.h"
#include "format/text.h"
#include "input/tags.h"

enum { FLAGS_AT = 5, HEADER_BYTES = 10, UNSYNCHRONISED = 0x80, EXTENDED_HEADER = 0x40 };
enum { NAME_BYTES = 4, ENCODING_UTF8 = 3 };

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

static bool count_frame(struct tags *tags, const uint8_t *name, size_t bytes,
                        struct failure *failure) {
    tags->id3_text_bytes += is_binary(name) ? 0 : bytes;
    if (++tags->id3_frames > MAX_CARRIED_TAGS)
        return tags_refuse_count(failure);
    return tags->id3_text_bytes <= MAX_ID3_TEXT_BYTES ||
           fail(failure, FLACUDA_ERROR_INPUT, "the ID3 text is over the limit of %d MiB",
                MAX_ID3_TEXT_BYTES >> 20);
}

// Digits are the same bytes in each of ID3's encodings.
static size_t count_digits(struct view body) {
    size_t digits = 0;
    for (size_t i = 0; i < body.count; i++)
        digits += body.bytes[i] >= '0' && body.bytes[i] <= '9';
    return digits;
}

// libid3tag reads one value of a user-defined frame. Of a year frame it reads four characters, and
// only before version 2.4, though taggers put whole dates there in every version.
static void rename_frame(uint8_t *name, struct view body, unsigned version) {
    const char *better = NULL;
    if (memcmp(name, "TXXX", NAME_BYTES) == 0)
        better = ID3_USER_TEXT_LIST;
    else if (memcmp(name, "TYER", NAME_BYTES) == 0 && (version == 4 || count_digits(body) != 4))
        better = "TDRC";
    if (better)
        memcpy(name, better, NAME_BYTES);
}

// libid3tag passes over bytes that are not the UTF-8 that a frame claims.
static bool check_text(struct tags *tags, const uint8_t *name, struct view body,
                       struct failure *failure) {
    const bool has_language = !memcmp(name, "COM", 3) || !memcmp(name, "USL", 3);
    if ((name[0] != 'T' && !has_language) || !body.count || body.bytes[0] != ENCODING_UTF8)
        return true;
    const size_t start = LESSER(has_language ? 4 : 1, body.count);
    struct failure cause;
    if (text_check_utf8((const char *)body.bytes + start, body.count - start, "ID3 text", &cause))
        return true;
    if (cause.status != FLACUDA_ERROR_ARGUMENT) {
        *failure = cause;
        return false;
    }
    report_left_behind(tags->report, "ID3 text that is not the UTF-8 it claims to be");
    return true;
}

// It may hold a CRC, which the renaming would break. Padding takes its place.
static void remove_extended_header(uint8_t *tag, struct cursor cursor, unsigned version) {
    const size_t bytes = cursor.rest.count;
    take(&cursor, version == 4 ? take(&cursor, 4, 7) - 4 : take(&cursor, 4, 8), 8);
    if (!cursor.rest.count)
        return; // it is damaged, which libid3tag will say
    memmove(tag + HEADER_BYTES, cursor.rest.bytes, cursor.rest.count);
    memset(tag + HEADER_BYTES + cursor.rest.count, 0, bytes - cursor.rest.count);
    tag[FLAGS_AT] &= (uint8_t)~EXTENDED_HEADER;
}

bool id3v2_prepare(struct tags *tags, uint8_t *tag, size_t tag_bytes, bool *is_compressed,
                   struct failure *failure) {
    struct cursor cursor = {{tag, tag_bytes}, false};
    const unsigned version = take(&cursor, 4, 8) & 0xFF, flags = take(&cursor, 2, 8) & 0xFF;
    const uint64_t size = take(&cursor, 4, 7);
    if (size < cursor.rest.count)
        cursor.rest.count = (size_t)size;
    cursor.is_unsynchronised = version < 4 && flags & UNSYNCHRONISED;
    if (version > 2 && flags & EXTENDED_HEADER)
        remove_extended_header(tag, cursor, version);

    const unsigned field_bytes = version == 2 ? 3 : 4, size_bits = version == 4 ? 7 : 8;
    *is_compressed = false;
    while (cursor.rest.count > field_bytes && cursor.rest.bytes[0]) {
        uint8_t *name = tag + (cursor.rest.bytes - tag);
        take(&cursor, field_bytes, 8);
        const uint64_t bytes = take(&cursor, field_bytes, size_bits);
        if (version > 2 && take(&cursor, 2, 8) & (version == 4 ? 0x08 : 0x80))
            *is_compressed = true;
        if (bytes > cursor.rest.count)
            break; // libid3tag gives up here too
        const struct view body = {cursor.rest.bytes, (size_t)bytes};
        take(&cursor, bytes, 8);
        if (!count_frame(tags, name, body.count, failure) || !check_text(tags, name, body, failure))
            return false;
        if (version > 2)
            rename_frame(name, body, version);
    }
    return true;
}
