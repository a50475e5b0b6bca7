// Reads the text of a cue sheet, a line at a time. Words are cut out of the text where they lie.
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/portable.h"
#include "format/limits.h"
#include "tags/cue_sheet.h"

#define BLANKS " \t\x1A" // DOS ends a file with the last

enum { MAX_INDEX = 99, MAX_MINUTES = 99999 };

struct parser {
    struct cue_sheet *sheet;
    struct cue_track *track; // the latest, or NULL
    unsigned line;
    char *rest; // of the line
    struct failure *failure;
};

#define REFUSE(parser, ...) cue_fail((parser)->failure, (parser)->line, __VA_ARGS__)

// ---- Words ----

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

static char *take_word(struct parser *parser) {
    char *word = parser->rest, *end = word + strcspn(word, BLANKS);
    parser->rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

// Nothing escapes a quote, so only those around the whole of the rest are dropped.
static char *take_value(struct parser *parser) {
    char *value = parser->rest;
    if (*value != '"')
        return value;
    char *last_quote = strrchr(value, '"');
    if (last_quote != value && last_quote[1])
        return value;
    *last_quote = '\0';
    return trim(value + 1);
}

static bool scan_number(const char **text, uint64_t max, uint64_t *number) {
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9' && *number <= max; ++*text)
        *number = *number * 10 + (uint64_t)(**text - '0');
    return *text != start && *number <= max;
}

static bool read_number(const char *word, uint64_t max, uint64_t *number) {
    return scan_number(&word, max, number) && !*word;
}

// MM:SS:FF; or, as flac allows, MM:SS.SSS or a count of samples.
static bool read_time(const char *word, struct cue_index *index) {
    if (!strchr(word, ':'))
        return read_number(word, FLAC_MAX_SAMPLES, &index->time);
    uint64_t minutes, seconds, part;
    if (!scan_number(&word, MAX_MINUTES, &minutes) || *word++ != ':' ||
        !scan_number(&word, 59, &seconds))
        return false;
    static const uint32_t decimals[] = {0, 10, 100, 1000, 10000, 100000, 1000000};
    if (*word == ':')
        index->per_second = CUE_FRAMES_PER_SECOND;
    else if (*word == '.' && strlen(word + 1) < COUNT_OF(decimals))
        index->per_second = decimals[strlen(word + 1)];
    if (!index->per_second || !read_number(word + 1, index->per_second - 1, &part))
        return false;
    index->time = (minutes * 60 + seconds) * index->per_second + part;
    return true;
}

// ---- Tags ----

// A command or a remark that becomes a tag. NULL: it has no meaning in that place.
static const struct field {
    const char *word, *of_disc, *of_track;
} fields[] = {
    {"TITLE", "ALBUM", "TITLE"},
    {"PERFORMER", "ALBUMARTIST", "ARTIST"},
    {"SONGWRITER", "COMPOSER", "COMPOSER"},
    {"COMPOSER", "COMPOSER", "COMPOSER"},
    {"ARRANGER", "ARRANGER", "ARRANGER"},
    {"GENRE", "GENRE", "GENRE"},
    {"DATE", "DATE", "DATE"},
    {"YEAR", "DATE", "DATE"},
    {"COMMENT", "COMMENT", "COMMENT"},
    {"MESSAGE", "COMMENT", "COMMENT"},
    {"DISCNUMBER", "DISCNUMBER", "DISCNUMBER"},
    {"DISC", "DISCNUMBER", "DISCNUMBER"},
    {"TOTALDISCS", "DISCTOTAL", "DISCTOTAL"},
    {"DISCTOTAL", "DISCTOTAL", "DISCTOTAL"},
    {"DISCID", "DISCID", NULL},
    {"DISC_ID", "DISCID", NULL},
    {"UPC_EAN", "CATALOG", NULL},
    {"CDTEXTFILE", NULL, NULL},
    {"PREGAP", NULL, "CUE_PREGAP"},
    {"POSTGAP", NULL, "CUE_POSTGAP"},
    {"REPLAYGAIN_ALBUM_GAIN", "REPLAYGAIN_ALBUM_GAIN", "REPLAYGAIN_ALBUM_GAIN"},
    {"REPLAYGAIN_ALBUM_PEAK", "REPLAYGAIN_ALBUM_PEAK", "REPLAYGAIN_ALBUM_PEAK"},
    {"REPLAYGAIN_TRACK_GAIN", NULL, "REPLAYGAIN_TRACK_GAIN"},
    {"REPLAYGAIN_TRACK_PEAK", NULL, "REPLAYGAIN_TRACK_PEAK"},
};

static const struct field *find_field(const char *word) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (ascii_equal_any_case(word, fields[i].word))
            return &fields[i];
    return NULL;
}

static bool leave_untagged(struct parser *parser) {
    if (!parser->sheet->untagged_line)
        parser->sheet->untagged_line = parser->line;
    return true;
}

static bool add_tag(struct parser *parser, const char *name, const char *value) {
    return cue_add_tag(parser->track ? &parser->track->tags : &parser->sheet->tags, name, value,
                       parser->failure);
}

static bool read_field(struct parser *parser, const struct field *field) {
    const char *name = parser->track ? field->of_track : field->of_disc;
    const char *value = take_value(parser);
    if (!name)
        return leave_untagged(parser);
    if (parser->track && strcmp(name, "TITLE") == 0 && !parser->track->title)
        parser->track->title = value;
    return add_tag(parser, name, value) &&
           (strcmp(name, "ALBUMARTIST") != 0 || add_tag(parser, "ARTIST", value));
}

// ---- Commands ----

static bool read_remark(struct parser *parser) {
    const char *word = take_word(parser);
    const struct field *field = find_field(word);
    if (field)
        return read_field(parser, field);
    if (strcmp(word, "FLAC__lead-in") == 0)
        return (parser->sheet->has_lead_in =
                    read_number(parser->rest, FLAC_MAX_SAMPLES, &parser->sheet->lead_in)) ||
               REFUSE(parser, "the lead-in is not a count of samples");
    return !*word || strcmp(word, "FLAC__lead-out") == 0 || leave_untagged(parser);
}

static bool read_catalog(struct parser *parser) {
    const char *value = take_value(parser);
    if (strlen(value) > CUE_CATALOG_BYTES)
        return REFUSE(parser, "the CATALOG number is too long");
    memcpy(parser->sheet->catalog, value, strlen(value) + 1);
    return cue_add_tag(&parser->sheet->tags, "CATALOG", value, parser->failure);
}

static bool read_file(struct parser *parser) {
    char *name = parser->rest, *end = strrchr(name, '"');
    if (*name == '"' && end != name) {
        name++;
    } else { // the last word is the type, unless it has the name's extension
        end = name + strlen(name);
        while (end > name && !strchr(BLANKS ".", end[-1]))
            end--;
        if (end == name || end[-1] == '.')
            end = name + strlen(name);
    }
    *end = '\0';
    name = trim(name);
    if (!*name)
        return REFUSE(parser, "FILE names no file");
    // Some programs repeat the line before each track.
    const size_t count = parser->sheet->file_count;
    const char *previous = count ? parser->sheet->files[count - 1].name : NULL;
    return (previous && strcmp(previous, name) == 0) ||
           cue_add_file(parser->sheet, (struct cue_file){name, parser->line}, parser->failure);
}

static bool is_data_mode(char *mode) {
    mode[strcspn(mode, "/")] = '\0';
    static const char *const modes[] = {"MODE1", "MODE2", "MODEX", "CDI", "DATA"};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (ascii_equal_any_case(mode, modes[i]))
            return true;
    return false;
}

static bool read_track(struct parser *parser) {
    uint64_t number;
    if (!read_number(take_word(parser), CUE_MAX_TRACK, &number))
        return REFUSE(parser, "TRACK needs a number from 1 to %d", CUE_MAX_TRACK);
    char *mode = take_word(parser);
    const bool is_audio = ascii_equal_any_case(mode, "AUDIO") || ascii_equal_any_case(mode, "CDG");
    if (!is_audio && !is_data_mode(mode))
        return REFUSE(parser, "the track's type is neither AUDIO nor a kind of data");
    // An embedded sheet needs no FILE.
    if (!parser->sheet->file_count &&
        !cue_add_file(parser->sheet, (struct cue_file){.line = parser->line}, parser->failure))
        return false;
    parser->track = cue_add_track(parser->sheet, (unsigned)number, parser->line, parser->failure);
    if (parser->track)
        parser->track->is_data = !is_audio;
    return parser->track;
}

static bool read_index(struct parser *parser) {
    uint64_t number;
    if (!read_number(take_word(parser), MAX_INDEX, &number))
        return REFUSE(parser, "INDEX needs a number from 0 to %d", MAX_INDEX);
    struct cue_index *index =
        cue_add_index(parser->track, (unsigned)number, parser->line, parser->failure);
    if (!index)
        return false;
    index->file = parser->sheet->file_count - 1;
    const char *time = take_value(parser);
    return read_time(time, index) ||
           REFUSE(parser, "'%.40s' is not a time as MM:SS:FF, with 75 frames to a second", time);
}

// A code of another form is still a tag, but has no place in a CUESHEET block.
static bool read_isrc(struct parser *parser) {
    const char *value = take_value(parser);
    char code[CUE_ISRC_BYTES + 2] = "";
    size_t length = 0;
    for (const char *at = value; *at && length <= CUE_ISRC_BYTES; at++)
        if (*at != '-')
            code[length++] = (char)(ascii_is_printable(*at) ? *at : '?');
    if (length != CUE_ISRC_BYTES)
        return add_tag(parser, "ISRC", value);
    memcpy(parser->track->isrc, code, CUE_ISRC_BYTES);
    return true;
}

static bool read_flags(struct parser *parser) {
    while (*parser->rest) {
        const char *flag = take_word(parser);
        if (ascii_equal_any_case(flag, "PRE"))
            parser->track->has_pre_emphasis = true;
        else if (!add_tag(parser, "CUE_FLAGS", flag))
            return false;
    }
    return true;
}

static const struct {
    const char *word;
    bool (*read)(struct parser *parser);
    bool needs_track;
} commands[] = {
    {"REM", read_remark, false},  {"CATALOG", read_catalog, false}, {"FILE", read_file, false},
    {"TRACK", read_track, false}, {"INDEX", read_index, true},      {"ISRC", read_isrc, true},
    {"FLAGS", read_flags, true},
};

static bool read_line(struct parser *parser) {
    const char *word = take_word(parser);
    if (!*word)
        return true;
    if (*word == ';' || strncmp(word, "//", 2) == 0)
        return leave_untagged(parser);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!ascii_equal_any_case(word, commands[i].word))
            continue;
        if (commands[i].needs_track && !parser->track)
            return REFUSE(parser, "%s comes before the first TRACK", commands[i].word);
        return commands[i].read(parser);
    }
    const struct field *field = find_field(word);
    return field ? read_field(parser, field)
                 : REFUSE(parser, "'%.40s' is not a command of cue sheets", word);
}

// A carriage return that was converted twice still ends one line.
static char *end_line(char *line) {
    char *end = line + strcspn(line, "\r\n");
    const size_t returns = strspn(end, "\r");
    char *next = end[returns] == '\n' ? end + returns + 1 : end + (returns > 0);
    *end = '\0';
    return next;
}

bool cue_parse(struct cue_sheet *sheet, const char *text, size_t bytes, struct failure *failure) {
    while (bytes && !text[bytes - 1])
        bytes--;
    if (memchr(text, '\0', bytes))
        return cue_fail(failure, 0, "it has NUL bytes; if it is UTF-16, give --charset");
    sheet->text = calloc(bytes + 1, 1);
    if (!sheet->text)
        return fail_out_of_memory(failure);
    memcpy(sheet->text, text, bytes);
    struct parser parser = {.sheet = sheet, .failure = failure};
    for (char *line = sheet->text, *next; *line; line = next) {
        next = end_line(line);
        parser.line++;
        parser.rest = trim(line);
        if (!read_line(&parser))
            return false;
    }
    return cue_check_complete(sheet, failure);
}
