#include "messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/process.h"

#define ERASE_TO_END_OF_LINE "\033[K"

static enum verbosity verbosity = VERBOSITY_ALL;
static char progress_line[PROGRESS_LINE_BYTES]; // empty if none is shown

void set_verbosity(enum verbosity level) {
    verbosity = level;
}

static void say_list(enum verbosity level, const char *format, va_list arguments) {
    if (verbosity < level)
        return;
    char *line = format_text_list(format, arguments);
    char *safe = printable(line);
    fprintf(stderr, "%sflacuda: %s\n%s", *progress_line ? "\r" ERASE_TO_END_OF_LINE : "", safe,
            progress_line);
    free(safe);
    free(line);
}

void say(enum verbosity level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(level, format, arguments);
    va_end(arguments);
}

void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(VERBOSITY_PROBLEMS, format, arguments);
    va_end(arguments);
    _Exit(EXIT_USAGE);
}

const char *files_word(size_t count) {
    return count == 1 ? "file" : "files";
}

bool progress_line_is_wanted(void) {
    return verbosity == VERBOSITY_ALL && stderr_is_terminal();
}

void show_progress_line(const char *line) {
    fprintf(stderr, "\r%s" ERASE_TO_END_OF_LINE, line);
    snprintf(progress_line, sizeof progress_line, "%s", line);
}

void clear_progress_line(void) {
    if (*progress_line)
        fputs("\r" ERASE_TO_END_OF_LINE, stderr);
    *progress_line = '\0';
}
