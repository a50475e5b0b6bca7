#include "tags/id3v2.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "format/picture_facts.h"
#include "tags/id3_genres.h"
#include "tags/id3v2_frames.h"
#include "tags/id3v2_names.h"
#include "tags/tag_text.h"

enum { LANGUAGE_BYTES = 3, DATE_DIGITS = 4, MAX_NAME_BYTES = 1024 };

// Before version 2.4 a date is three frames of four digits: YYYY, DDMM and HHMM.
struct old_date {
    char year[DATE_DIGITS + 1], day[DATE_DIGITS + 1], time[DATE_DIGITS + 1];
};

struct reading {
    struct tags *tags;
    struct old_date date;
    struct failure *failure;

    // Of the frame that is being read.
    const char *frame;
    struct id3_meaning meaning;
    struct view rest;
    enum text_coding coding;
};

static bool leave_behind(const struct reading *reading, const char *frame) {
    tags_leave_behind(reading->tags, "ID3 %s", frame);
    return true;
}

static struct view take_bytes(struct reading *reading, size_t count) {
    const struct view taken = {reading->rest.bytes, LESSER(count, reading->rest.count)};
    reading->rest = (struct view){taken.bytes + taken.count, reading->rest.count - taken.count};
    return taken;
}

static bool take_coding(struct reading *reading) {
    static const enum text_coding codings[] = {TEXT_LATIN1, TEXT_UTF16, TEXT_UTF16_BE, TEXT_UTF8};
    const uint8_t number = take_bytes(reading, 1).bytes[0];
    reading->coding = codings[number % COUNT_OF(codings)];
    return number < COUNT_OF(codings);
}

// A string of UTF-16 that has no byte order mark takes the order of the frame's first mark.
static struct view take_text(struct reading *reading) {
    const bool is_narrow = reading->coding == TEXT_LATIN1 || reading->coding == TEXT_UTF8;
    const struct view string = take_string(&reading->rest, is_narrow ? 1 : 2);
    if (reading->coding == TEXT_UTF16 && text_marked_charset(string.bytes, LESSER(string.count, 2)))
        reading->coding = string.bytes[0] == 0xFF ? TEXT_UTF16_LE : TEXT_UTF16_BE;
    return string;
}

static bool take_description(struct reading *reading, const char *what, struct text *text) {
    const struct view string = take_text(reading);
    return tag_text_convert(reading->tags, what, reading->coding, string, text, reading->failure);
}

static bool note_date(struct reading *reading, const char *value) {
    const enum id3_form form = reading->meaning.form;
    char *part = form == ID3_YEAR  ? reading->date.year
                 : form == ID3_DAY ? reading->date.day
                                   : reading->date.time;
    if (!part[0] && strspn(value, "0123456789") == DATE_DIGITS && !value[DATE_DIGITS])
        memcpy(part, value, DATE_DIGITS);
    else if (form == ID3_YEAR) // taggers put whole dates and free text in this frame
        return tags_offer(reading->tags, FROM_ID3V2_YEAR, "DATE", value, reading->failure);
    else
        leave_behind(reading, reading->frame);
    return true;
}

static bool offer_date(const struct reading *reading) {
    const struct old_date *date = &reading->date;
    const bool has_day = date->year[0] && date->day[0], has_time = has_day && date->time[0];
    if (date->day[0] && !has_day)
        leave_behind(reading, "TDAT");
    if (date->time[0] && !has_time)
        leave_behind(reading, "TIME");
    char text[sizeof "YYYY-MM-DDTHH:MM"];
    snprintf(text, sizeof text,
             has_time  ? "%s-%.2s-%.2sT%.2s:%.2s"
             : has_day ? "%s-%.2s-%.2s"
                       : "%s",
             date->year, date->day + 2, date->day, date->time, date->time + 2);
    return tags_offer(reading->tags, FROM_ID3V2_YEAR, "DATE", text, reading->failure);
}

static bool offer_value(struct reading *reading, const char *name, const char *value) {
    switch (reading->meaning.form) {
    case ID3_GENRE:
        return id3_offer_genre(reading->tags, FROM_ID3V2, value, reading->failure);
    case ID3_YEAR:
    case ID3_DAY:
    case ID3_TIME:
        return note_date(reading, value);
    default:
        return tags_offer(reading->tags, FROM_ID3V2, name, value, reading->failure);
    }
}

static bool read_values(struct reading *reading, const char *name) {
    bool ok = true;
    while (ok && reading->rest.count) {
        const struct view string = take_text(reading);
        if (!string.count)
            continue;
        struct text value;
        ok = tag_text_convert(reading->tags, name, reading->coding, string, &value,
                              reading->failure) &&
             (!value.bytes || offer_value(reading, name, value.utf8));
        free(value.utf8);
    }
    return ok;
}

// Reads a frame in which a description comes before the values. The description becomes the tag's
// name, except for lyrics.
static bool read_described(struct reading *reading) {
    const enum id3_form form = reading->meaning.form;
    const char *name = reading->meaning.tag_name;
    const bool is_prose = form == ID3_COMMENT || form == ID3_LYRICS;
    if (is_prose)
        take_bytes(reading, LANGUAGE_BYTES);
    if (!reading->rest.count)
        return true;
    struct reading ahead = *reading;
    if (take_text(&ahead).count == reading->rest.count) // the description was left out
        return is_prose ? read_values(reading, name) : leave_behind(reading, reading->frame);

    struct text description;
    if (!take_description(reading, "an ID3 description", &description))
        return false;
    if (description.bytes && (form == ID3_LYRICS || description.bytes > MAX_NAME_BYTES))
        tags_leave_behind(reading->tags, "the description in ID3 %s", reading->frame);
    else if (description.bytes)
        name = description.utf8;
    if (form == ID3_USER_URL)
        reading->coding = TEXT_LATIN1;
    const bool ok = (!description.utf8 && form != ID3_LYRICS) || read_values(reading, name);
    free(description.utf8);
    return ok;
}

// Version 2.2 has three letters in place of a MIME type.
static bool take_mime_type(struct reading *reading, const char **mime_type) {
    static const char *const old_types[][2] = {
        {"JPG", "image/jpeg"}, {"PNG", "image/png"}, {"BMP", "image/bmp"}, {"-->", "-->"}};
    *mime_type = NULL;
    if (strcmp(reading->frame, "APIC") == 0) {
        *mime_type = (const char *)take_string(&reading->rest, 1).bytes;
    } else {
        const struct view letters = take_bytes(reading, 3);
        for (size_t i = 0; reading->rest.count && i < COUNT_OF(old_types); i++)
            if (memcmp(letters.bytes, old_types[i][0], 3) == 0)
                *mime_type = old_types[i][1];
    }
    return reading->rest.count;
}

static bool read_picture(struct reading *reading) {
    flacuda_picture picture = {0};
    if (!take_mime_type(reading, &picture.mime_type))
        return leave_behind(reading, reading->frame);
    picture.type = take_bytes(reading, 1).bytes[0];
    struct text description;
    if (!take_description(reading, "a picture's description", &description))
        return false;
    picture.description = description.utf8;
    picture.data = reading->rest.bytes;
    picture.data_bytes = reading->rest.count;

    // Taggers often misstate the MIME type, so it is used only if the image's own bytes do not show
    // it. Nor is it used if the description did not convert: that may have swallowed the image's
    // first bytes.
    struct image_facts facts;
    if (image_inspect(picture.data, picture.data_bytes, &facts) || !description.utf8)
        picture.mime_type = NULL;
    const bool ok = tags_offer_picture(reading->tags, &picture, reading->failure);
    free(description.utf8);
    return ok;
}

static bool read_frame(struct reading *reading, const struct id3_frame *frame) {
    reading->frame = frame->name;
    reading->meaning = id3_meaning_of(frame->name);
    reading->rest = frame->body;
    reading->coding = TEXT_LATIN1;
    const enum id3_form form = reading->meaning.form;
    if (frame->is_readable && (form == ID3_FILE_DETAIL || view_is_zero(frame->body)))
        return true;
    if (!frame->is_readable || form == ID3_UNKNOWN || (form != ID3_URL && !take_coding(reading)))
        return leave_behind(reading, frame->name);
    switch (form) {
    case ID3_PICTURE:
        if (frame->may_lack_zeros)
            tags_leave_behind(reading->tags, "zeros that may be the end of an ID3 picture");
        return read_picture(reading);
    case ID3_USER_TEXT:
    case ID3_USER_URL:
    case ID3_COMMENT:
    case ID3_LYRICS:
        return read_described(reading);
    default:
        return read_values(reading, reading->meaning.tag_name);
    }
}

bool id3v2_read(struct tags *tags, struct view tag, struct failure *failure) {
    struct reading reading = {.tags = tags, .failure = failure};
    struct id3_walk walk;
    bool ok = id3_walk_begin(&walk, tag, failure);
    for (struct id3_frame frame; ok && id3_walk_next(&walk, &frame);)
        ok = tags_count(&tags->id3_frames, failure) && read_frame(&reading, &frame);
    free(walk.bytes);
    if (walk.skipped_bytes)
        tags_leave_behind(tags, "a part of an ID3 tag that cannot be read");
    return ok && offer_date(&reading);
}
