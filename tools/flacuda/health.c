#include "health.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "messages.h"

static const struct {
    const char *words, *key;
} names[HEALTH_KINDS] = {
    [FLACUDA_HEALTH_UNKNOWN] = {"not judged", NULL},
    [FLACUDA_HEALTH_SOUND] = {"sound", "sound"},
    [FLACUDA_HEALTH_NO_MD5] = {"sound but with no MD5", "no_md5"},
    [FLACUDA_HEALTH_CUT_SHORT] = {"cut short", "cut_short"},
    [FLACUDA_HEALTH_DAMAGED] = {"damaged", "damaged"},
    [FLACUDA_HEALTH_WRONG_MD5] = {"wrong MD5", "wrong_md5"},
};

bool health_is_fault(flacuda_health health) {
    return health == FLACUDA_HEALTH_CUT_SHORT || health == FLACUDA_HEALTH_DAMAGED ||
           health == FLACUDA_HEALTH_WRONG_MD5;
}

const char *health_words(flacuda_health health) {
    return names[health].words;
}

const char *health_key(flacuda_health health) {
    return names[health].key;
}

struct time_text {
    char text[32];
};

// In the form that --skip takes.
static struct time_text time_text(uint64_t milliseconds) {
    struct time_text time;
    snprintf(time.text, sizeof time.text, "%" PRIu64 ":%02u.%03u", milliseconds / 60000,
             (unsigned)(milliseconds / 1000 % 60), (unsigned)(milliseconds % 1000));
    return time;
}

void say_damage(const char *name, const flacuda_file_result *result) {
    const uint64_t rate = result->sample_rate;
    for (size_t i = 0; i < result->damage_count; i++) {
        const flacuda_damage lost = result->damage[i];
        // Rounded outwards, so that the times cover all of the damage.
        const struct time_text start = time_text(1000 * lost.start / rate);
        const struct time_text end = time_text((1000 * lost.end + rate - 1) / rate);
        if (lost.start == lost.end)
            say(VERBOSITY_PROBLEMS, "%s: broken at %s (sample %" PRIu64 ")", name, start.text,
                lost.start);
        else
            say(VERBOSITY_PROBLEMS, "%s: lost %s to %s (samples %" PRIu64 " to %" PRIu64 ")", name,
                start.text, end.text, lost.start, lost.end);
    }
}

void say_health_counts(const size_t counts[HEALTH_KINDS]) {
    char *line = NULL;
    for (int health = FLACUDA_HEALTH_SOUND; health < HEALTH_KINDS; health++) {
        if (counts[health] == 0)
            continue;
        char *longer = format_text("%s%s%zu %s", line ? line : "", line ? ", " : "", counts[health],
                                   names[health].words);
        free(line);
        line = longer;
    }
    if (line)
        say(VERBOSITY_ALL, "%s", line);
    free(line);
}
