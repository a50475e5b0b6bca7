// Turns an input's text into UTF-8, and says where that fails or may have gone wrong.
#pragma once

#include "container/report.h"
#include "container/source.h"
#include "format/text.h"

// What a format states about the character set of its text. A byte order mark overrules it.
enum text_coding {
    TEXT_UNSTATED,
    TEXT_LATIN1, // ID3's name for whatever the tagger's system used
    TEXT_UTF8,   // where that is untrue, the text counts as unstated
    TEXT_UTF16,  // in no stated byte order
    TEXT_UTF16_LE,
    TEXT_UTF16_BE,
};

// Takes a string and the NUL that ends it off the front of `rest`. Without one, it takes all.
struct view take_string(struct view *rest, size_t nul_bytes);

// `text->utf8` is NULL, with a warning, if the text does not convert. Fails only without memory.
bool tag_text_convert(struct report *report, const struct input_options *options,
                      enum text_coding coding, struct view bytes, struct text *text,
                      struct failure *failure);
