// The one table of options, from which come the parser and --help.
#pragma once

#include "request.h"

struct option_row {
    const char *name;  // NULL: `help` is a heading
    char letter;       // or 0
    const char *value; // its form, for people; NULL if the option takes none
    const char *help;  // NULL hides the option

    // Giving the option does each of these that is set.
    uint64_t set_flags, clear_flags;
    uint32_t *turn_on, *turn_off;
    int32_t *number;
    int32_t *choice; // gets the value's place in `value`, "first|second"
    const char **text;
    void (*call)(int argument);
    int argument;
    bool (*parse)(const char *value); // false if the value has the wrong form
    const char *refusal;              // why this option of flac's cannot be honoured
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

// Where the rows put what they are given.
extern struct request requested;

void print_help(void);
