// A WAV's INFO tags, read by libsndfile. It does not say which entries it passes over, and one odd
// entry ends its reading. So each entry goes to it alone, in a tiny WAV file made in memory, and
// those that yield nothing are reported.
#include <string.h>

#include "base/portable.h"
#include "format/bytes.h"
#include "input/libsndfile.h"

enum { MAX_ENTRY_BYTES = 2046 }; // libsndfile's own limit

static const struct sound_string *string_for(const char *entry_name) {
    // ffmpeg numbers tracks in an entry that libsndfile knows by another name.
    const char *name = strcmp(entry_name, "IPRT") == 0 ? "ITRK" : entry_name;
    for (size_t i = 0; i < SOUND_STRINGS; i++)
        if (strcmp(name, sound_strings[i].info_name) == 0)
            return &sound_strings[i];
    return NULL;
}

static uint8_t *put_header(uint8_t *out, const char *name, size_t size) {
    return store_le(mempcpy(out, name, 4), size, 4);
}

static size_t wrap_in_wav(uint8_t *wav, const char *name, struct view value) {
    // Mono, 8000 Hz, 8 bits.
    static const char format[] = "WAVEfmt \20\0\0\0\1\0\1\0\x40\x1F\0\0\x40\x1F\0\0\1\0\10\0";
    const size_t padded = ROUND_UP(value.count, 2);
    uint8_t *out = mempcpy(wav + 8, format, sizeof format - 1);
    out = mempcpy(put_header(out, "LIST", 12 + padded), "INFO", 4);
    out = put_header(out, name, value.count);
    memcpy(out, value.bytes, value.count);
    out = put_header(out + padded, "data", 2) + 2;
    put_header(wav, "RIFF", (size_t)(out - wav) - 8);
    return (size_t)(out - wav);
}

static bool read_entry(struct tags *tags, const char *name, struct view value,
                       struct failure *failure) {
    // ISFT names the program that wrote the old file.
    if (strcmp(name, "ISFT") == 0)
        return true;
    tags_report_tail(tags, name, value);
    if (!value.count || !value.bytes[0])
        return true;
    const struct sound_string *string = string_for(name);
    if (!string || value.count > MAX_ENTRY_BYTES) {
        report_left_behind(tags->report, "INFO %s", name);
        return true;
    }
    uint8_t wav[MAX_ENTRY_BYTES + 128] = {0};
    struct sound_bytes bytes = {.memory = wav,
                                .size = (sf_count_t)wrap_in_wav(wav, string->info_name, value)};
    SF_INFO info;
    SNDFILE *file = sound_open(&bytes, &info, failure);
    if (!file)
        return false;
    if (!sf_get_string(file, string->type))
        report_left_behind(tags->report, "INFO %s", name);
    const bool ok = sound_offer_strings(file, tags, failure);
    sf_close(file);
    return ok;
}

bool info_read(struct tags *tags, const struct dialect *dialect, struct view body,
               struct failure *failure) {
    size_t at = strlen("INFO");
    for (size_t count = 0; count < MAX_CARRIED_TAGS; count++) {
        // Writers pad entries with zeros, with whatever was in memory, or not at all.
        if (at % 2 && at < body.count && body.bytes[at] != 'I')
            at++;
        while (at < body.count && !body.bytes[at])
            at++;
        if (at == body.count)
            return true;
        struct chunk entry;
        if (!chunk_parse(dialect, (struct view){body.bytes + at, body.count - at}, at, &entry) ||
            !entry.has_legal_name) {
            report_left_behind(tags->report, "INFO tags that cannot be read");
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
    return tags_refuse_count(failure);
}
