// A console gets UTF-16 and calls of its own, so its code page and its modes can stay as they are.
#include "../terminal.h"

#include <io.h>
#include <stdlib.h>

#include "os/windows/wide.h"
#include "os/windows/win32.h"

static HANDLE handle_of_stream(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

// isatty would take NUL for one too.
static bool is_console(FILE *stream) {
    return GetConsoleMode(handle_of_stream(stream), &(DWORD){0});
}

bool stdout_is_terminal(void) {
    return is_console(stdout);
}

bool stderr_is_terminal(void) {
    return is_console(stderr);
}

void write_text(FILE *stream, const char *text) {
    wchar_t *wide = is_console(stream) ? widen(text) : NULL;
    if (wide) {
        fflush(stream);
        WriteConsoleW(handle_of_stream(stream), wide, (DWORD)wcslen(wide), &(DWORD){0}, NULL);
    } else {
        fputs(text, stream);
    }
    free(wide);
}

// The C library calls a closed pipe an invalid argument.
int flush_stdout(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return 0;
    return errno_of(_doserrno) ? errno_of(_doserrno) : EIO;
}

void erase_rest_of_line(void) {
    const HANDLE console = handle_of_stream(stderr);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (GetConsoleScreenBufferInfo(console, &screen))
        FillConsoleOutputCharacterW(console, L' ',
                                    (DWORD)(screen.dwSize.X - screen.dwCursorPosition.X),
                                    screen.dwCursorPosition, &(DWORD){0});
}

size_t printable_bytes(const char *text) {
    const char *end = text;
    const uint32_t character = take_character(&end);
    const bool is_control = character < ' ' || (character >= 0x7F && character < 0xA0);
    const bool ends_line = character == 0x2028 || character == 0x2029;
    const bool is_half = character >= HIGH_SURROGATE_START && character <= LOW_SURROGATE_END;
    return is_control || ends_line || is_half || character == NOT_A_CHARACTER
               ? 0
               : (size_t)(end - text);
}
