#include "container/caf_strings.h"

#include <string.h>

#include "base/portable.h"

enum { COUNT_BYTES = 4, MAX_NAME_BYTES = 64 };

// NULL for what describes the file and not the recording. Any other key is a name as it stands.
static const char *tag_name_of(const char *key) {
    static const char *const names[][2] = {
        {"COMMENTS", "COMMENT"},
        {"TRACK", "TRACKNUMBER"},
        {"TRACK NUMBER", "TRACKNUMBER"},
        {"YEAR", "DATE"},
        {"RECORDED DATE", "DATE"},
        {"ALBUM_ARTIST", "ALBUMARTIST"},
        {"ENCODER", NULL},
        {"ENCODING APPLICATION", NULL},
        {"SOFTWARE", NULL},
        {"APPROXIMATE DURATION IN SECONDS", NULL},
        {"SOURCE BIT DEPTH", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(key, names[i][0]) == 0)
            return names[i][1];
    return key;
}

// A count is followed by keys and values, each of which a NUL ends.
bool caf_strings_read(struct tags *tags, struct view body, struct failure *failure) {
    const size_t skipped = LESSER(body.count, COUNT_BYTES);
    struct view rest = {body.bytes + skipped, body.count - skipped};
    while (rest.count && (rest.bytes[0] || !view_is_zero(rest))) {
        const struct view key = take_string(&rest, 1), value = take_string(&rest, 1);
        if (!key.count || key.count > MAX_NAME_BYTES) {
            report_left_behind(tags->report, "a part of the 'info' chunk");
            break;
        }
        char upper[MAX_NAME_BYTES + 1] = {0};
        for (size_t i = 0; i < key.count; i++)
            upper[i] = (char)(key.bytes[i] >= 'a' && key.bytes[i] <= 'z' ? key.bytes[i] - 'a' + 'A'
                                                                         : key.bytes[i]);
        const char *name = tag_name_of(upper);
        if (name && !tags_offer_text(tags, FROM_CONTAINER, name, TEXT_UTF8, value, failure))
            return false;
    }
    return true;
}
