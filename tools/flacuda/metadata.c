#include "metadata.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "small_files.h"
#include "text.h"
#include "values.h"

enum { MAX_BLOCK_BYTES = (1 << 24) - 1, FRONT_COVER = 3 };

static const char **tags;
static flacuda_picture *pictures;
static flacuda_seek_rule *seek_rules;
static size_t tag_count, picture_count, seek_rule_count;

flacuda_metadata gathered_metadata(void) {
    return (flacuda_metadata){
        .size = sizeof(flacuda_metadata),
        .tags = tags,
        .tag_count = tag_count,
        .pictures = pictures,
        .picture_count = picture_count,
        .seek_rules = seek_rules,
        .seek_rule_count = seek_rule_count,
    };
}

// Has the library judge one tag or picture now, while it is known where that came from.
static void check(const char *source, flacuda_metadata metadata) {
    static const flacuda_format any_format = {
        .size = sizeof any_format, .sample_rate = 44100, .channels = 2};
    metadata.size = sizeof metadata;
    size_t bytes;
    if (flacuda_encode_bound(&any_format, NULL, &metadata, 0, &bytes) != FLACUDA_OK)
        refuse("%s: %s", source, flacuda_error_message());
}

static void append_tag(const char *source, const char *tag) {
    APPEND(tags, tag_count, tag);
    check(source, (flacuda_metadata){.tags = &tag, .tag_count = 1});
}

bool add_tag(const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return false;
    // Rippers pass every field, filled in or not, and count on flac to leave out the empty ones.
    if (equals[1] != '\0')
        append_tag("--tag", text);
    return true;
}

bool add_tag_from_file(const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals || equals[1] == '\0')
        return false;
    const char *path = equals + 1;
    struct contents value = read_text_file(path, MAX_BLOCK_BYTES);
    if (strlen(value.bytes) < value.count)
        refuse("%s: holds NUL bytes, so it cannot be a tag; save it as UTF-8 text", path);

    trim_end(value.bytes, "\n");
    char *name = CONCATENATE(text);
    name[equals - text] = '\0';
    append_tag(path, CONCATENATE(name, "=", value.bytes + strspn(value.bytes, "\n")));
    free(name);
    free(value.bytes);
    return true;
}

static bool scan_word(const char **text, uint32_t *word) {
    uint64_t value;
    if (!scan_integer(text, UINT32_MAX, &value))
        return false;
    *word = (uint32_t)value;
    return true;
}

// WIDTHxHEIGHTxDEPTH[/COLORS]
static bool scan_dimensions(const char **text, flacuda_picture *picture) {
    return scan_word(text, &picture->width) && scan_character(text, 'x') &&
           scan_word(text, &picture->height) && scan_character(text, 'x') &&
           scan_word(text, &picture->depth) &&
           (!scan_character(text, '/') || scan_word(text, &picture->colors));
}

// Reads up to the next bar and past it. An empty field is NULL.
static bool scan_text_field(const char **text, const char **field) {
    size_t length = strcspn(*text, "|");
    *field = length > 0 ? strndup(*text, length) : NULL;
    *text += length;
    return scan_character(text, '|');
}

// [TYPE]|[MIME]|[DESCRIPTION]|[DIMENSIONS]|
static bool scan_picture_fields(const char **text, flacuda_picture *picture) {
    return (**text == '|' || scan_word(text, &picture->type)) && scan_character(text, '|') &&
           scan_text_field(text, &picture->mime_type) &&
           scan_text_field(text, &picture->description) &&
           (**text == '|' || scan_dimensions(text, picture)) && scan_character(text, '|');
}

bool add_picture(const char *text) {
    const flacuda_picture front_cover = {.size = sizeof front_cover, .type = FRONT_COVER};
    APPEND(pictures, picture_count, front_cover);
    flacuda_picture *picture = &pictures[picture_count - 1];
    if ((strchr(text, '|') && !scan_picture_fields(&text, picture)) || *text == '\0')
        return false;
    if (picture->mime_type && strcmp(picture->mime_type, "-->") == 0) {
        picture->data = text;
        picture->data_bytes = strlen(text);
    } else {
        struct contents image = read_whole_file(text, MAX_BLOCK_BYTES);
        picture->data = image.bytes;
        picture->data_bytes = image.count;
    }
    check(text, (flacuda_metadata){.pictures = picture, .picture_count = 1});
    return true;
}

static bool scan_seek_rule(const char **text, flacuda_seek_rule *rule) {
    *rule =
        (flacuda_seek_rule){.size = sizeof *rule, .kind = FLACUDA_SEEK_PLACEHOLDERS, .value = 1};
    if (scan_character(text, 'X'))
        return true;
    const char *digits_end = *text + strspn(*text, "0123456789");
    if (!scan_decimal(text, &rule->value))
        return false;
    bool is_whole = *text == digits_end;
    rule->kind = scan_character(text, 's')   ? FLACUDA_SEEK_EVERY_SECONDS
                 : scan_character(text, 'x') ? FLACUDA_SEEK_EVENLY
                                             : FLACUDA_SEEK_AT_SAMPLE;
    return is_whole || rule->kind == FLACUDA_SEEK_EVERY_SECONDS;
}

bool add_seek_points(const char *text) {
    do {
        flacuda_seek_rule rule;
        if (!scan_seek_rule(&text, &rule))
            return false;
        APPEND(seek_rules, seek_rule_count, rule);
    } while (scan_character(&text, ';') && *text != '\0');
    return *text == '\0';
}

void clear_seek_points(void) {
    seek_rule_count = 0;
}
