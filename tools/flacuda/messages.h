// Lines for people, on standard error.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>

#include "text.h"

enum { EXIT_USAGE = 2 };

enum verbosity { VERBOSITY_NONE, VERBOSITY_PROBLEMS, VERBOSITY_ALL };

void set_verbosity(enum verbosity level);

// Prints "flacuda: " and one line, if the verbosity is `level` or more.
PRINTF_LIKE(2) void say(enum verbosity level, const char *format, ...);
// Says why the command cannot start, and exits with EXIT_USAGE.
PRINTF_LIKE(1) noreturn void refuse(const char *format, ...);

// "file" or "files".
const char *files_word(size_t count);

// The progress line stays at the foot of a terminal, below what is said, until it is cleared.
enum { PROGRESS_LINE_BYTES = 160 };
bool progress_line_is_wanted(void);
void show_progress_line(const char *line);
void clear_progress_line(void);
