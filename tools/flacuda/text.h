// Strings. The caller frees each one that is returned.
#pragma once

#include <stddef.h>

// The strings, end to end.
#define CONCATENATE(...) concatenate((const char *const[]){__VA_ARGS__, NULL})
char *concatenate(const char *const parts[]);

// A copy that is safe to show: what is not printable UTF-8 is written as \xNN.
char *printable(const char *text);

// Cuts any of `characters` off the end of `text`.
void trim_end(char *text, const char *characters);
