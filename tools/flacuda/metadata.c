#include "metadata.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "small_files.h"
#include "text.h"
#include "values.h"

enum { MAX_BLOCK_BYTES = (1 << 24) - 1, FRONT_COVER = 3 };

// Text is converted only once every option is known, since --charset may come last.
struct tag_option {
    const char *text;
    bool names_file;
};

static struct tag_option *tag_options;
static const char **picture_paths;
static size_t tag_option_count, picture_path_count;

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

// Has the library check one tag or picture alone, so that the message can name its option.
static void check(const char *source, flacuda_metadata metadata) {
    static const flacuda_format any_format = {
        .size = sizeof any_format, .sample_rate = 44100, .channels = 2};
    metadata.size = sizeof metadata;
    size_t bytes;
    if (flacuda_encode_bound(&any_format, NULL, &metadata, 0, &bytes) != FLACUDA_OK)
        refuse("%s: %s", source, flacuda_error_message());
}

bool add_tag(const char *text) {
    APPEND(tag_options, tag_option_count, ((struct tag_option){text, false}));
    return strchr(text, '=');
}

bool add_tag_from_file(const char *text) {
    APPEND(tag_options, tag_option_count, ((struct tag_option){text, true}));
    const char *equals = strchr(text, '=');
    return equals && equals[1] != '\0';
}

static bool is_utf8(const char *text) {
    char *spaced = CONCATENATE(" ", text); // so that no byte order mark is dropped
    bool is_valid = converts_to((struct contents){spaced, strlen(spaced)}, NULL, spaced);
    free(spaced);
    return is_valid;
}

// Typed text that is valid UTF-8 stays as it is: --charset is mostly given for the inputs' old
// tags.
static char *typed_text(const char *source, const char *text, const char *charset) {
    if (is_utf8(text))
        return CONCATENATE(text);
    return convert_text(source, (struct contents){(char *)text, strlen(text)}, charset).bytes;
}

// Ends each line in LF, and drops the line ends before and after the text.
static void tidy_lines(char *text) {
    char *to = text;
    for (const char *from = text + strspn(text, "\r\n"); *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    trim_end(text, "\n");
}

static char *text_of_file(const char *path, const char *charset) {
    struct contents stored = read_whole_file(path, MAX_BLOCK_BYTES);
    struct contents text = convert_text(path, stored, charset);
    if (strlen(text.bytes) < text.count)
        refuse("%s: holds NUL bytes, so it cannot be a tag; save it as UTF-8 text, or name its "
               "character set with --charset",
               path);
    if (strlen(stored.bytes) == stored.count && is_utf8(stored.bytes) &&
        !converts_to(stored, NULL, text.bytes))
        say(VERBOSITY_PROBLEMS,
            "%s: warning: this is valid UTF-8, but is read as %s, which --charset names", path,
            charset);
    free(stored.bytes);
    tidy_lines(text.bytes);
    return text.bytes;
}

static void settle_tag(struct tag_option option, const char *charset) {
    const char *given = strchr(option.text, '=') + 1;
    const char *source = option.names_file ? given : "--tag";
    char *value =
        option.names_file ? text_of_file(given, charset) : typed_text(source, given, charset);
    // Rippers give every field, filled in or not, and count on flac to leave out the empty ones.
    if (*value != '\0') {
        char *name = CONCATENATE(option.text);
        name[given - option.text] = '\0';
        APPEND(tags, tag_count, CONCATENATE(name, value));
        check(source, (flacuda_metadata){.tags = &tags[tag_count - 1], .tag_count = 1});
        free(name);
    }
    free(value);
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
    *field = length > 0 ? format_text("%.*s", (int)length, *text) : NULL;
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
    APPEND(picture_paths, picture_path_count, text);
    return true;
}

static void settle_picture(flacuda_picture *picture, const char *path, const char *charset) {
    char *typed = (char *)picture->description;
    if (typed)
        picture->description = typed_text("--picture", typed, charset);
    free(typed);
    check(path, (flacuda_metadata){.pictures = picture, .picture_count = 1});
}

void settle_metadata(const char *charset) {
    if (!converts_to((struct contents){"", 0}, charset, ""))
        refuse("--charset: %s", flacuda_error_message());
    for (size_t i = 0; i < tag_option_count; i++)
        settle_tag(tag_options[i], charset);
    for (size_t i = 0; i < picture_count; i++)
        settle_picture(&pictures[i], picture_paths[i], charset);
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
