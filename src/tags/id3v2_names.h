// The names of the ID3v2 frames that are read, and what each frame holds.
#pragma once

enum id3_form {
    ID3_UNKNOWN,
    ID3_FILE_DETAIL, // describes the old file and not the recording, so nobody misses it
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
