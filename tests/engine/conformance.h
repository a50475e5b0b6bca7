// The rules of RFC 9639 that a stream can break and still decode in libFLAC.
#pragma once

#include "support.h"

// `flac` is a whole stream with a complete header. Unless `lax`, its frames must keep to the
// streamable subset, as far as their rate and depth allow.
void check_conforms(struct output flac, bool lax);
