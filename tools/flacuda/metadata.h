// Gathers the tags, pictures and seek points that the command line asks for.
#pragma once

#include <stdbool.h>

#include "flacuda.h"

// Each of these returns false if `text` does not have its option's form.
bool add_tag(const char *text);
bool add_tag_from_file(const char *text);
bool add_picture(const char *text);
bool add_seek_points(const char *text);
void clear_seek_points(void);

// Call after the last option. Ends the command if the character set, a tag or a picture is
// unusable.
void settle_metadata(const char *charset);
flacuda_metadata gathered_metadata(void);
