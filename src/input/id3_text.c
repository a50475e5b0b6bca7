#include "input/id3_text.h"

#include <string.h>

#include "format/text.h"

enum { ENCODING_UTF16 = 1, ENCODING_UTF16_BE = 2, ENCODING_UTF8 = 3 };
enum { LONG_NAME_BYTES = 4 }; // from version 2.3 on

struct text {
    struct id3_cursor cursor;
    unsigned unit_bytes;
};

uint64_t id3_take(struct id3_cursor *cursor, uint64_t count, unsigned bits) {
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

// Names have three letters in version 2.2, and four after.
static bool is_named(const uint8_t *name, unsigned version, const char *in_v2, const char *later) {
    const char *wanted = version == 2 ? in_v2 : later;
    return memcmp(name, wanted, strlen(wanted)) == 0;
}

// Moves past a string's terminator, and returns its length without any byte order mark.
static size_t take_string(struct text *text) {
    size_t length = 0;
    for (uint64_t unit; (unit = id3_take(&text->cursor, text->unit_bytes, 8));)
        length += unit != 0xFEFF && unit != 0xFFFE;
    return length;
}

static bool has_text_after(struct text text, unsigned strings) {
    for (unsigned i = 0; text.cursor.rest.count; i++)
        if (take_string(&text) && i >= strings)
            return true;
    return false;
}

// Then libid3tag takes all of the text for a description, of a value that is empty.
static bool lacks_description(struct text text) {
    const bool has_text = text.cursor.rest.count;
    while (text.cursor.rest.count)
        if (!id3_take(&text.cursor, text.unit_bytes, 8))
            return false;
    return has_text;
}

static bool is_plain_year(struct text text) {
    return take_string(&text) == strlen("yyyy") && !has_text_after(text, 0);
}

static void disguise_line_feeds(uint8_t *frame, struct text text) {
    while (text.cursor.rest.count) {
        uint8_t *at = frame + (text.cursor.rest.bytes - frame);
        const uint64_t unit = id3_take(&text.cursor, text.unit_bytes, 8);
        // The byte order does not matter, since Unicode leaves U+0A00 unassigned.
        if (unit == '\n' || unit == '\n' << 8)
            at[at[0] != '\n'] = ID3_LINE_FEED;
    }
}

// libid3tag passes over bytes that are not the UTF-8 that a frame claims.
static bool check_utf8(struct report *report, struct view text, struct failure *failure) {
    struct failure cause;
    if (text_check_utf8((const char *)text.bytes, text.count, "ID3 text", &cause))
        return true;
    if (cause.status != FLACUDA_ERROR_ARGUMENT) {
        *failure = cause;
        return false;
    }
    report_left_behind(report, "ID3 text that is not the UTF-8 it claims to be");
    return true;
}

bool id3_protect_text(struct report *report, uint8_t *name, struct id3_cursor body,
                      unsigned version, struct failure *failure) {
    const bool is_prose =
        is_named(name, version, "COM", "COMM") || is_named(name, version, "ULT", "USLT");
    if (name[0] != 'T' && !is_prose)
        return true;
    const uint64_t encoding = id3_take(&body, 1, 8);
    if (is_prose)
        id3_take(&body, strlen("eng"), 8);
    const struct text text = {body,
                              encoding == ENCODING_UTF16 || encoding == ENCODING_UTF16_BE ? 2 : 1};
    disguise_line_feeds(name, text);

    // After a description, libid3tag reads one value. Of a year it reads four characters, and only
    // before version 2.4, though taggers put whole dates there in every version.
    const bool is_user_text = is_named(name, version, "TXX", "TXXX");
    const bool is_date =
        is_named(name, version, "TYE", "TYER") && (version == 4 || !is_plain_year(text));
    if (version > 2 && (is_user_text || is_date))
        memcpy(name, is_date ? "TDRC" : ID3_USER_TEXT_LIST, LONG_NAME_BYTES);
    else if (is_date ||
             ((is_user_text || is_prose) && (lacks_description(text) || has_text_after(text, 2))))
        report_left_behind(report, "part of ID3 %.*s", version == 2 ? 3 : 4, (const char *)name);
    return encoding != ENCODING_UTF8 || check_utf8(report, body.rest, failure);
}
