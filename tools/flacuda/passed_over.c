#include "passed_over.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "text.h"

struct audio_tally {
    char label[16];
    size_t count;
};

void count_passed_over(struct passed_over *passed, const char *label) {
    passed->count++;
    if (!label)
        return;
    struct audio_tally tally = {.count = 1};
    for (size_t i = 0; label[i] && i + 1 < sizeof tally.label; i++)
        tally.label[i] = (char)tolower((unsigned char)label[i]);
    for (size_t i = 0; i < passed->tally_count; i++) {
        if (strcmp(passed->tallies[i].label, tally.label) == 0) {
            passed->tallies[i].count++;
            return;
        }
    }
    APPEND(passed->tallies, passed->tally_count, tally);
}

void print_passed_over(const struct passed_over *passed) {
    if (passed->count == 0)
        return;
    char *line = format_text("passed over %zu %s", passed->count, files_word(passed->count));
    for (size_t i = 0; i < passed->tally_count; i++) {
        char *longer =
            format_text("%s%s %zu %s", line, i == 0 ? ", of which these may be audio:" : ",",
                        passed->tallies[i].count, passed->tallies[i].label);
        free(line);
        line = longer;
    }
    say(passed->leaves_out_audio ? VERBOSITY_PROBLEMS : VERBOSITY_ALL, "%s", line);
    free(line);
}
