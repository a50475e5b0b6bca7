// Showing text to the user.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

bool stdout_is_terminal(void);
bool stderr_is_terminal(void);

// As fputs, for UTF-8. Use it for all text that may not be ASCII.
void write_text(FILE *stream, const char *text);

// Returns 0, or the errno of a write to standard output that has failed, now or before.
int flush_stdout(void);

// Erases from the cursor on, in the terminal that is standard error.
void erase_rest_of_line(void);

// The bytes of the character that `text` starts with, or 0 if that is not printable UTF-8.
size_t printable_bytes(const char *text);
