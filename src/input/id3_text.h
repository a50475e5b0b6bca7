// libid3tag drops and alters text without a word. So a frame is first rewritten into one that it
// reads whole; where that cannot be done, the loss is reported.
#pragma once

#include "input/tags.h"

// What a TXXX frame is renamed to: a list of a description, then the values.
#define ID3_USER_TEXT_LIST "TXX0"
// Stands in for a line feed, which libid3tag would turn into a space.
enum { ID3_LINE_FEED = '\v' };

struct id3_cursor {
    struct view rest;
    bool is_unsynchronised; // a zero follows each 0xFF
};

// Returns the bytes as a number, of which each gives `bits` bits. Past the end it gives 0.
uint64_t id3_take(struct id3_cursor *cursor, uint64_t count, unsigned bits);

// `body` follows `name` in the same writable tag.
bool id3_protect_text(struct report *report, uint8_t *name, struct id3_cursor body,
                      unsigned version, struct failure *failure);
