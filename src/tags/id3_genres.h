// The genres that ID3 gives by number: ID3v1's own 80, and those that Winamp added.
#pragma once

#include "tags/tags.h"

// Offers each genre in `utf8`, which holds a name or numbers: "Jazz", "8", "(8)" or "(8)(30)Cool".
bool id3_offer_genre(struct tags *tags, enum tag_origin origin, const char *utf8,
                     struct failure *failure);
