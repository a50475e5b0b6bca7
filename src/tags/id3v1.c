#include "tags/id3v1.h"

#include <stdio.h>

#include "tags/id3_genres.h"
#include "tags/tag_text.h"

enum { TRACK_AT = 126, GENRE_AT = 127, NO_GENRE = 255 };

static bool offer_field(struct tags *tags, const char *name, struct view field,
                        struct failure *failure) {
    struct view value = take_string(&field, 1);
    while (value.count && value.bytes[value.count - 1] == ' ')
        value.count--;
    return tag_text_offer(tags, FROM_ID3V1, name, TEXT_LATIN1, value, failure);
}

// Version 1.1 takes the comment's last two bytes for a NUL and the track's number.
static bool offer_track(struct tags *tags, const uint8_t *tag, struct failure *failure) {
    char digits[4];
    snprintf(digits, sizeof digits, "%u", tag[TRACK_AT]);
    return tag[TRACK_AT - 1] || !tag[TRACK_AT] ||
           tags_offer(tags, FROM_ID3V1, "TRACKNUMBER", digits, failure);
}

static bool offer_genre(struct tags *tags, const uint8_t *tag, struct failure *failure) {
    char digits[4];
    snprintf(digits, sizeof digits, "%u", tag[GENRE_AT]);
    return tag[GENRE_AT] == NO_GENRE || id3_offer_genre(tags, FROM_ID3V1, digits, failure);
}

bool id3v1_read(struct tags *tags, const uint8_t *tag, struct failure *failure) {
    return offer_field(tags, "TITLE", (struct view){tag + 3, 30}, failure) &&
           offer_field(tags, "ARTIST", (struct view){tag + 33, 30}, failure) &&
           offer_field(tags, "ALBUM", (struct view){tag + 63, 30}, failure) &&
           offer_field(tags, "DATE", (struct view){tag + 93, 4}, failure) &&
           offer_track(tags, tag, failure) && offer_genre(tags, tag, failure) &&
           offer_field(tags, "COMMENT", (struct view){tag + 97, 30}, failure);
}
