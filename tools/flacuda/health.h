// What decoding has shown of a FLAC file, in words.
#pragma once

#include <stdbool.h>

#include "flacuda.h"

enum { HEALTH_KINDS = FLACUDA_HEALTH_WRONG_MD5 + 1 };

bool health_is_fault(flacuda_health health);

// For people, and for --json. FLACUDA_HEALTH_UNKNOWN has no key, and gives NULL.
const char *health_words(flacuda_health health);
const char *health_key(flacuda_health health);

// Prints a line for each damaged range.
void say_damage(const char *name, const flacuda_file_result *result);

// Prints how many files there are of each kind.
void say_health_counts(const size_t counts[HEALTH_KINDS]);
