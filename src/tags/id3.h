// What the readers of ID3 share.
#pragma once

#include "tags/tags.h"

enum { ID3V1_BYTES = 128 };

// Reads the 128 bytes that begin with "TAG".
bool id3v1_read(struct tags *tags, const uint8_t *tag, struct failure *failure);
// Reads one tag, which may be cut short anywhere after its header.
bool id3v2_read(struct tags *tags, struct view tag, struct failure *failure);

// Offers a genre, of which ID3 gives the common ones as numbers: "8", "(8)" or "(8)(30)Cool".
bool id3_offer_genre(struct tags *tags, enum tag_origin origin, const char *utf8,
                     struct failure *failure);

enum id3_form {
    ID3_UNKNOWN,
    ID3_SPENT, // it describes the old file, and not the recording
    ID3_TEXT,
    ID3_GENRE,
    ID3_YEAR,
    ID3_DAY,
    ID3_TIME,
    ID3_USER_TEXT,
    ID3_COMMENT,
    ID3_LYRICS,
    ID3_URL,
    ID3_USER_URL,
    ID3_PICTURE,
};

struct id3_meaning {
    enum id3_form form;
    const char *tag_name; // in FLAC
};

// Takes a frame's name from any version.
struct id3_meaning id3_meaning_of(const char *frame);
