// The shell completions read this text too.
#include <stdio.h>

#include "options.h"

enum { HELP_COLUMN = 31 };

static void print_option(const struct option_row *row) {
    int column = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
    column += printf("--%s", row->name);
    if (row->value)
        column += printf("=%s", row->value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    for (const char *character = row->help; *character; character++)
        printf("%c%*s", *character, *character == '\n' ? HELP_COLUMN : 0, "");
    putchar('\n');
}

void print_help(void) {
    puts("Usage: flacuda [OPTION]... FILE|FOLDER...\n"
         "       flacuda [OPTION]... INPUT OUTPUT.flac\n"
         "       flacuda -d [OPTION]... INPUT.flac OUTPUT\n"
         "Encode WAV, RF64, Wave64, AIFF, FLAC or raw audio as FLAC, or decode FLAC, on\n"
         "NVIDIA GPUs and the CPU. A FILE of - is standard input.");
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
        if (!row->name)
            printf("\n%s\n", row->help);
        else if (row->help)
            print_option(row);
    }
    puts("\nEvery other option of flac is accepted, or refused with a message.\n"
         "The exit status is 0 if all went well, 1 if anything failed, and 2 if the\n"
         "command line is wrong. For more, see man flacuda.");
}
