#include "messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/terminal.h"

static enum verbosity verbosity = VERBOSITY_ALL;
static char progress_line[PROGRESS_LINE_BYTES]; // empty if none is shown

void set_verbosity(enum verbosity level) {
    verbosity = level;
}

static void overwrite_line(const char *line) {
    char *from_start = CONCATENATE("\r", line);
    write_text(stderr, from_start);
    erase_rest_of_line();
    free(from_start);
}

static void say_list(enum verbosity level, const char *format, va_list arguments) {
    if (verbosity < level)
        return;
    char *line = format_text_list(format, arguments);
    char *safe = printable(line);
    char *whole = CONCATENATE("flacuda: ", safe, "\n", progress_line);
    if (*progress_line)
        overwrite_line("");
    write_text(stderr, whole);
    free(whole);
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
    overwrite_line(line);
    snprintf(progress_line, sizeof progress_line, "%s", line);
}

void clear_progress_line(void) {
    if (*progress_line)
        overwrite_line("");
    *progress_line = '\0';
}
