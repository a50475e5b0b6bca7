// Strings. The caller frees each one that is returned.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

// On Windows, GCC's "printf" is Microsoft's, but the functions that we call are MinGW's own.
#ifdef __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif

PRINTF_LIKE(1) char *format_text(const char *format, ...);
char *format_text_list(const char *format, va_list arguments);

// The strings, end to end.
#define CONCATENATE(...) concatenate((const char *const[]){__VA_ARGS__, NULL})
char *concatenate(const char *const parts[]);

// A copy that is safe to show: what is not printable UTF-8 is written as \xNN.
char *printable(const char *text);

// Ignores the case of ASCII letters.
bool starts_with_any_case(const char *text, const char *prefix);

// Cuts any of `characters` off the end of `text`.
void trim_end(char *text, const char *characters);
