// Counts the files in folders that a run does not take, and prints the count at the run's end.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct passed_over {
    size_t count;
    bool leaves_out_audio; // some may be audio, so the count is printed even under -s
    struct audio_tally *tallies;
    size_t tally_count;
};

// `label` is the extension of a file that is or may be audio, and otherwise NULL.
void count_passed_over(struct passed_over *passed, const char *label);
void print_passed_over(const struct passed_over *passed);
