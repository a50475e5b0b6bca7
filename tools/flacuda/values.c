#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CD_FRAMES_PER_SECOND = 75 };

bool scan_character(const char **text, char character) {
    if (**text != character)
        return false;
    ++*text;
    return true;
}

bool scan_integer(const char **text, uint64_t max, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(*text, &end, 10);
    // strtoull also takes spaces and signs.
    if (!isdigit((unsigned char)**text) || errno != 0 || *value > max)
        return false;
    *text = end;
    return true;
}

bool scan_decimal(const char **text, double *value) {
    char number[32] = "";
    size_t length = strspn(*text, "0123456789.,");
    if (length >= sizeof number)
        return false;
    memcpy(number, *text, length);
    char *comma = strchr(number, ',');
    if (comma)
        *comma = '.';
    char *end;
    *value = strtod(number, &end);
    *text += end - number;
    return end != number;
}

bool scan_cue_point(const char **text, flacuda_position *position) {
    *position = (flacuda_position){0};
    if (!isdigit((unsigned char)**text))
        return true;
    uint64_t track, index;
    if (!scan_integer(text, UINT8_MAX, &track) || !scan_character(text, '.') ||
        !scan_integer(text, UINT8_MAX, &index))
        return false;
    *position = (flacuda_position){FLACUDA_CUE_POINT(track, index), .origin = FLACUDA_ORIGIN_CUE};
    return true;
}

bool parse_integer(const char *text, uint64_t max, uint64_t *value) {
    return scan_integer(&text, max, value) && *text == '\0';
}

bool parse_distance(const char *text, flacuda_position *position) {
    if (!strchr(text, ':'))
        return parse_integer(text, INT64_MAX, &position->samples);
    uint64_t minutes;
    if (!scan_integer(&text, INT32_MAX, &minutes) || !scan_character(&text, ':') ||
        !scan_decimal(&text, &position->seconds))
        return false;
    if (scan_character(&text, ':')) {
        uint64_t frames;
        if (!scan_integer(&text, CD_FRAMES_PER_SECOND - 1, &frames))
            return false;
        // The excess keeps a rounding error from reaching the sample before.
        position->seconds += (double)frames / CD_FRAMES_PER_SECOND + 1e-9;
    }
    position->seconds += 60.0 * (double)minutes;
    return *text == '\0';
}

bool parse_choice(const char *text, const char *choices, int32_t *index) {
    for (*index = 0; *choices; ++*index) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncmp(text, choices, length) == 0)
            return true;
        choices += length;
        scan_character(&choices, '|');
    }
    return false;
}
