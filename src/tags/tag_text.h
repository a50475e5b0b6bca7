// Turns the text of an input's tags into UTF-8, and warns where that fails or may have gone wrong.
#pragma once

#include "base/view.h"
#include "format/text.h"
#include "tags/tags.h"

// What a format states about the character set of its text. A byte order mark overrules this.
enum text_coding {
    TEXT_UNSTATED,
    TEXT_LATIN1, // ID3's name for whatever the tagger's system used
    TEXT_UTF8,   // text that is not valid UTF-8 counts as unstated
    TEXT_UTF16,  // in no stated byte order
    TEXT_UTF16_LE,
    TEXT_UTF16_BE,
};

// Takes a string and the NUL that ends it off the front of `rest`. Without a NUL, it takes all.
struct view take_string(struct view *rest, size_t nul_bytes);

// Leaves `text->utf8` NULL, with a warning, if the bytes do not convert. Only a lack of memory
// makes the call fail.
bool tag_text_try(struct tags *tags, enum text_coding coding, struct view bytes, struct text *text,
                  struct failure *failure);
// The same, but text that does not convert is also left behind, under the name `what`.
bool tag_text_convert(struct tags *tags, const char *what, enum text_coding coding,
                      struct view bytes, struct text *text, struct failure *failure);

// Converts a value and offers it as a tag.
bool tag_text_offer(struct tags *tags, enum tag_origin origin, const char *name,
                    enum text_coding coding, struct view value, struct failure *failure);
// The same for a container's own text, which states no character set and may be padded with NULs.
bool tag_text_offer_padded(struct tags *tags, const char *name, struct view value,
                           struct failure *failure);
