// The syntax of options' values.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "flacuda.h"

// Each scan_ function moves `*text` past what it reads, or returns false and leaves it.
bool scan_character(const char **text, char character);
bool scan_integer(const char **text, uint64_t max, uint64_t *value);
// The decimal mark is a point or a comma, since flac's depends on the locale.
bool scan_decimal(const char **text, double *value);
// TRACK.INDEX, or nothing, which leaves the position unset.
bool scan_cue_point(const char **text, flacuda_position *position);

// Each parse_ function takes the whole of `text`.
bool parse_integer(const char *text, uint64_t max, uint64_t *value);
// A count of samples, or minutes:seconds. Leaves the origin alone.
bool parse_distance(const char *text, flacuda_position *position);
// The place of `text` among `choices`, which are written "first|second|third".
bool parse_choice(const char *text, const char *choices, int32_t *index);
