#include "container/wav_info.h"

#include <string.h>

#include "base/portable.h"
#include "tags/tag_text.h"

static const struct {
    const char *entry, *name;
} names[] = {
    {"INAM", "TITLE"},       {"IART", "ARTIST"},      {"IPRD", "ALBUM"},
    {"ITRK", "TRACKNUMBER"}, {"IPRT", "TRACKNUMBER"}, {"ICRD", "DATE"},
    {"IGNR", "GENRE"},       {"ICMT", "COMMENT"},     {"ICOP", "COPYRIGHT"},
};

static bool read_entry(struct tags *tags, const char *entry, struct view value,
                       struct failure *failure) {
    // ISFT names the program that wrote the old file.
    if (strcmp(entry, "ISFT") == 0 || view_is_zero(value))
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(entry, names[i].entry) == 0)
            return tag_text_offer_padded(tags, names[i].name, value, failure);
    tags_leave_behind(tags, "INFO %s", entry);
    return true;
}

bool wav_info_read(struct tags *tags, const struct dialect *dialect, struct view body,
                   struct failure *failure) {
    for (size_t at = strlen("INFO");;) {
        // Programs pad entries with zeros, with whatever was in memory, or not at all.
        if (at % 2 && at < body.count && body.bytes[at] != 'I')
            at++;
        while (at < body.count && !body.bytes[at])
            at++;
        if (at >= body.count)
            return true;
        struct chunk entry;
        if (!chunk_parse(dialect, (struct view){body.bytes + at, body.count - at}, at, &entry) ||
            !entry.has_legal_name) {
            tags_leave_behind(tags, "INFO tags that cannot be read");
            return true;
        }
        if (entry.size > body.count - entry.body)
            return fail(failure, FLACUDA_ERROR_INPUT,
                        "the INFO tag %s claims more bytes than its list has", entry.name);
        const struct view value = {body.bytes + entry.body, (size_t)entry.size};
        if (!read_entry(tags, entry.name, value, failure))
            return false;
        at = (size_t)(entry.body + entry.size);
    }
}
