#include "passed_over.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "allocate.h"
#include "messages.h"

struct audio_tally {
    char label[16];
    size_t count;
};

void count_passed_over(struct passed_over *passed, const char *label) {
    passed->count++;
    if (!label)
        return;
    for (size_t i = 0; i < passed->tally_count; i++) {
        if (strcasecmp(passed->tallies[i].label, label) == 0) {
            passed->tallies[i].count++;
            return;
        }
    }
    struct audio_tally tally = {.count = 1};
    for (size_t i = 0; label[i] && i + 1 < sizeof tally.label; i++)
        tally.label[i] = (char)tolower((unsigned char)label[i]);
    APPEND(passed->tallies, passed->tally_count, tally);
}

void print_passed_over(const struct passed_over *passed) {
    if (passed->count == 0)
        return;
    char *line;
    size_t length;
    FILE *text = require_memory(open_memstream(&line, &length));
    fprintf(text, "passed over %zu %s", passed->count, files_word(passed->count));
    for (size_t i = 0; i < passed->tally_count; i++)
        fprintf(text, "%s %zu %s", i == 0 ? ", of which these may be audio:" : ",",
                passed->tallies[i].count, passed->tallies[i].label);
    fclose(text);
    say(passed->leaves_out_audio ? VERBOSITY_PROBLEMS : VERBOSITY_ALL, "%s", line);
    free(line);
}
