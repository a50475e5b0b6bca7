// Gives the frames that libid3tag reads their FLAC names.
#include <id3tag.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "format/image.h"
#include "input/id3_text.h"

static const struct {
    const char *frame, *name;
} names[] = {
    {"TIT2", "TITLE"},         {"TPE1", "ARTIST"},
    {"TALB", "ALBUM"},         {"TRCK", "TRACKNUMBER"},
    {"TPOS", "DISCNUMBER"},    {"TDRC", "DATE"},
    {"TCON", "GENRE"},         {"COMM", "COMMENT"},
    {"USLT", "LYRICS"},        {"TPE2", "ALBUMARTIST"},
    {"TPE3", "CONDUCTOR"},     {"TPE4", "REMIXER"},
    {"TCOM", "COMPOSER"},      {"TEXT", "LYRICIST"},
    {"TIT1", "GROUPING"},      {"TIT3", "SUBTITLE"},
    {"TSST", "DISCSUBTITLE"},  {"TBPM", "BPM"},
    {"TKEY", "KEY"},           {"TMOO", "MOOD"},
    {"TLAN", "LANGUAGE"},      {"TMED", "MEDIA"},
    {"TPUB", "LABEL"},         {"TSRC", "ISRC"},
    {"TCOP", "COPYRIGHT"},     {"TENC", "ENCODEDBY"},
    {"TCMP", "COMPILATION"},   {"TDOR", "ORIGINALDATE"},
    {"TDRL", "RELEASEDATE"},   {"TOPE", "ORIGINALARTIST"},
    {"TOAL", "ORIGINALALBUM"}, {"TOFN", "ORIGINALFILENAME"},
    {"TSOA", "ALBUMSORT"},     {"TSOP", "ARTISTSORT"},
    {"TSOT", "TITLESORT"},     {"TSO2", "ALBUMARTISTSORT"},
    {"TSOC", "COMPOSERSORT"},  {"WOAR", "WEBSITE"},
    {"WCOP", "LICENSE"},       {"TXXX", "COMMENT"},
    {"WXXX", "URL"},
};

// Whether the tag's date, into which the library merges the older frames, has so many characters.
static bool date_reaches(const struct id3_tag *tag, size_t wanted) {
    const struct id3_frame *date = id3_tag_findframe(tag, ID3_FRAME_YEAR, 0);
    const id3_ucs4_t *text = date ? id3_field_getstrings(id3_frame_field(date, 1), 0) : NULL;
    size_t length = 0;
    while (length < wanted && text && text[length])
        length++;
    // Free text, such as "circa 1999", takes in no day however long it is.
    return length == wanted && (wanted <= strlen("yyyy") || text[strlen("yyyy")] == '-');
}

// These describe the old file and not the recording, or are parts of the date that it now holds.
// The library gives the names of version 2.2 a leading Y.
static bool is_spent(const struct id3_tag *tag, const char *frame) {
    enum { YEAR = sizeof "yyyy" - 1, DAY = sizeof "yyyy-mm-dd" - 1, TIME = DAY + sizeof "hh:mm" };
    static const struct {
        const char *frame;
        size_t date_length;
    } spent[] = {{"TSSE", 0},   {"TLEN", 0},    {"TSIZ", 0},    {"YTSI", 0},
                 {"TFLT", 0},   {"TYER", YEAR}, {"YTYE", YEAR}, {"TDAT", DAY},
                 {"YTDA", DAY}, {"TIME", TIME}, {"YTIM", TIME}};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        if (strcmp(frame, spent[i].frame) == 0)
            return date_reaches(tag, spent[i].date_length);
    return false;
}

static const char *flac_name(const char *frame) {
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(frame, names[i].frame) == 0)
            return names[i].name;
    return NULL;
}

static char *to_utf8(const id3_ucs4_t *text) {
    static const id3_ucs4_t empty[1];
    char *utf8 = (char *)id3_ucs4_utf8duplicate(text ? text : empty);
    for (char *at = utf8; at && (at = strchr(at, ID3_LINE_FEED));)
        *at = '\n';
    return utf8;
}

struct reading {
    const struct id3_tag *tag;
    struct tags *tags;
    enum tag_origin origin;
    bool has_old_pictures;
    struct view unsearched; // the tag, from the latest of those pictures on
    struct failure *failure;
};

static bool offer(const struct reading *reading, const char *name, const id3_ucs4_t *text) {
    char *value = to_utf8(text);
    const bool ok = value ? tags_offer(reading->tags, reading->origin, name, value, strlen(value),
                                       reading->failure)
                          : fail_out_of_memory(reading->failure);
    free(value);
    return ok;
}

static bool offer_values(const struct reading *reading, const struct id3_frame *frame,
                         const char *name) {
    const union id3_field *field = id3_frame_field(frame, frame->nfields - 1);
    bool ok = true;
    switch (id3_field_type(field)) {
    case ID3_FIELD_TYPE_STRINGLIST:
        for (unsigned i = 0; ok && i < id3_field_getnstrings(field); i++) {
            const id3_ucs4_t *text = id3_field_getstrings(field, i);
            const bool is_genre = strcmp(frame->id, ID3_FRAME_GENRE) == 0;
            ok = offer(reading, name, is_genre ? id3_genre_name(text) : text);
        }
        return ok;
    case ID3_FIELD_TYPE_STRING:
        return offer(reading, name, id3_field_getstring(field));
    case ID3_FIELD_TYPE_STRINGFULL:
        return offer(reading, name, id3_field_getfullstring(field));
    case ID3_FIELD_TYPE_LATIN1: {
        id3_ucs4_t *text = id3_latin1_ucs4duplicate(id3_field_getlatin1(field));
        ok = text ? offer(reading, name, text) : fail_out_of_memory(reading->failure);
        free(text);
        return ok;
    }
    default:
        report_left_behind(reading->tags->report, "ID3 %s", frame->id);
        return true;
    }
}

// Comments and user-defined frames have a description before their value, which then names them.
static bool read_text(const struct reading *reading, const struct id3_frame *frame,
                      const char *name) {
    if (frame->nfields < 3 || strcmp(frame->id, "USLT") == 0)
        return offer_values(reading, frame, name);
    char *description = to_utf8(id3_field_getstring(id3_frame_field(frame, frame->nfields - 2)));
    const bool ok = description ? offer_values(reading, frame, *description ? description : name)
                                : fail_out_of_memory(reading->failure);
    free(description);
    return ok;
}

static bool read_user_text(const struct reading *reading, const union id3_field *strings) {
    char *name = to_utf8(id3_field_getstrings(strings, 0));
    if (!name)
        return fail_out_of_memory(reading->failure);
    bool ok = true;
    for (unsigned i = 1; ok && i < id3_field_getnstrings(strings); i++)
        ok = offer(reading, *name ? name : flac_name("TXXX"), id3_field_getstrings(strings, i));
    free(name);
    return ok;
}

// libid3tag reads a version 2.2 picture, as iTunes writes, with the later layout. That costs it
// the image's first few bytes, which are still in the tag, just before the rest.
static void recover_old_picture(struct view *tag, const char *misread_mime_type,
                                flacuda_picture *picture) {
    enum { MAX_LOST_BYTES = 16, FORMAT_BYTES = 3 };
    const uint8_t *rest = memmem(tag->bytes, tag->count, picture->data, picture->data_bytes);
    const size_t before = rest ? (size_t)(rest - tag->bytes) : tag->count;
    *tag = (struct view){tag->bytes + before, tag->count - before};
    struct image_facts facts;
    for (size_t lost = 0; rest && lost <= LESSER(MAX_LOST_BYTES, before); lost++) {
        if (image_inspect(rest - lost, picture->data_bytes + lost, &facts)) {
            *picture = (flacuda_picture){
                .data = rest - lost,
                .data_bytes = picture->data_bytes + lost,
                .type = (uint8_t)misread_mime_type[strnlen(misread_mime_type, FORMAT_BYTES)]};
            return;
        }
    }
}

static bool read_picture(struct reading *reading, const struct id3_frame *frame) {
    enum { MIME_TYPE = 1, TYPE, DESCRIPTION, DATA };
    id3_length_t bytes = 0;
    char *description = to_utf8(id3_field_getstring(id3_frame_field(frame, DESCRIPTION)));
    if (!description)
        return fail_out_of_memory(reading->failure);
    flacuda_picture picture = {
        .data = id3_field_getbinarydata(id3_frame_field(frame, DATA), &bytes),
        .description = description,
        .type = (uint32_t)id3_field_getint(id3_frame_field(frame, TYPE)),
    };
    picture.data_bytes = bytes;

    // Taggers often misstate the type, so theirs counts only for an image that does not tell.
    const char *mime_type = (const char *)id3_field_getlatin1(id3_frame_field(frame, MIME_TYPE));
    struct image_facts facts;
    if (reading->has_old_pictures)
        recover_old_picture(&reading->unsearched, mime_type, &picture);
    else if (!image_inspect(picture.data, picture.data_bytes, &facts))
        picture.mime_type = mime_type;
    const bool ok = tags_offer_picture(reading->tags, &picture, reading->failure);
    free(description);
    return ok;
}

static bool read_frame(struct reading *reading, const struct id3_frame *frame) {
    // The library keeps a frame that version 2.4 dropped under a name of its own.
    const bool is_obsolete = strcmp(frame->id, ID3_FRAME_OBSOLETE) == 0;
    const char *id = is_obsolete ? id3_field_getframeid(id3_frame_field(frame, 0)) : frame->id;
    const char *name = flac_name(frame->id);
    const bool is_readable = !frame->encoded;
    if (is_readable && strcmp(frame->id, "APIC") == 0)
        return read_picture(reading, frame);
    if (is_readable && strcmp(frame->id, ID3_USER_TEXT_LIST) == 0)
        return read_user_text(reading, id3_frame_field(frame, 1));
    if (is_readable && name)
        return read_text(reading, frame, name);
    if (!is_spent(reading->tag, id)) {
        char shown[5];
        printable_name(shown, id);
        report_left_behind(reading->tags->report, "ID3 %s", shown);
    }
    return true;
}

uint64_t id3v2_size_at(struct source *source, uint64_t offset) {
    const struct view view = source_view(source, offset, ID3_TAG_QUERYSIZE);
    // The version tells a tag from a chunk named "ID3 ".
    if (view.count < ID3_TAG_QUERYSIZE || memcmp(view.bytes, "ID3", 3) != 0 || view.bytes[3] > 4)
        return 0;
    return (uint64_t)id3_tag_query(view.bytes, view.count);
}

static bool read_tag(struct tags *tags, uint8_t *bytes, size_t count, struct failure *failure) {
    const bool has_header = count >= ID3_TAG_QUERYSIZE;
    const bool is_v2 = has_header && memcmp(bytes, "ID3", 3) == 0;
    bool is_compressed = false;
    if (is_v2 && !id3v2_prepare(tags, bytes, count, &is_compressed, failure))
        return false;
    struct id3_tag *tag = has_header && !is_compressed ? id3_tag_parse(bytes, count) : NULL;
    if (!tag) {
        report_left_behind(tags->report, "an ID3 tag that cannot be read");
        return true;
    }
    const size_t used = (size_t)id3_tag_query(bytes, count);
    if (used < count && !view_is_zero((struct view){bytes + used, count - used}))
        report_left_behind(tags->report, "bytes after an ID3 tag");
    struct reading reading = {tag,           tags,           is_v2 ? FROM_ID3V2 : FROM_ID3V1,
                              bytes[3] == 2, {bytes, count}, failure};
    bool ok = true;
    for (unsigned i = 0; ok && i < tag->nframes; i++)
        ok = read_frame(&reading, tag->frames[i]);
    id3_tag_delete(tag);
    return ok;
}

bool id3_read(struct tags *tags, struct view bytes, struct failure *failure) {
    uint8_t *copy = malloc(bytes.count + 1);
    if (!copy)
        return fail_out_of_memory(failure);
    const bool ok = read_tag(tags, memcpy(copy, bytes.bytes, bytes.count), bytes.count, failure);
    free(copy);
    return ok;
}
