#include "container/caf_info.h"

#include <string.h>

#include "base/ascii.h"
#include "base/portable.h"
#include "tags/tag_text.h"

enum { COUNT_BYTES = 4, MAX_NAME_BYTES = 64 };

// The tag's name for a key in capitals: the key itself, unless it is listed here. NULL for a key
// that describes the old file and not the recording.
static const char *tag_name_of(const char *key) {
    static const char *const names[][2] = {
        {"COMMENTS", "COMMENT"},
        {"TRACK", "TRACKNUMBER"},
        {"TRACK NUMBER", "TRACKNUMBER"},
        {"YEAR", "DATE"},
        {"RECORDED DATE", "DATE"},
        {"ALBUM_ARTIST", "ALBUMARTIST"},
        {"APPROXIMATE DURATION IN SECONDS", NULL},
        {"SOURCE BIT DEPTH", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(key, names[i][0]) == 0)
            return names[i][1];
    return key;
}

static bool names_the_writer(const char *key) {
    return strcmp(key, "ENCODER") == 0 || strcmp(key, "ENCODING APPLICATION") == 0 ||
           strcmp(key, "SOFTWARE") == 0;
}

// ffmpeg signs as "Lavf", after its library, and passes on the names of earlier programs.
static void note_writer(struct view name, enum caf_writer *writer) {
    if (name.count >= 4 && memcmp(name.bytes, "Lavf", 4) == 0)
        *writer = WRITER_FFMPEG;
    else if (name.count && *writer == WRITER_UNSTATED)
        *writer = WRITER_OTHER;
}

// The body is a count, and then keys and values that each end with a NUL.
bool caf_info_read(struct tags *tags, struct view body, enum caf_writer *writer,
                   struct failure *failure) {
    const size_t skipped = LESSER(body.count, COUNT_BYTES);
    struct view rest = {body.bytes + skipped, body.count - skipped};
    while (rest.count && (rest.bytes[0] || !view_is_zero(rest))) {
        const struct view key = take_string(&rest, 1), value = take_string(&rest, 1);
        if (!key.count || key.count > MAX_NAME_BYTES) {
            tags_leave_behind(tags, "a part of the 'info' chunk");
            break;
        }
        char upper[MAX_NAME_BYTES + 1] = {0};
        for (size_t i = 0; i < key.count; i++)
            upper[i] = (char)ascii_upper(key.bytes[i]);
        const char *name = tag_name_of(upper);
        if (names_the_writer(upper))
            note_writer(value, writer);
        else if (name && !tag_text_offer(tags, FROM_CONTAINER, name, TEXT_UTF8, value, failure))
            return false;
    }
    return true;
}
