#include "../terminal.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

bool stdout_is_terminal(void) {
    return isatty(STDOUT_FILENO);
}

bool stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

void write_text(FILE *stream, const char *text) {
    fputs(text, stream);
}

int flush_stdout(void) {
    return fflush(stdout) != 0 || ferror(stdout) ? errno : 0;
}

void erase_rest_of_line(void) {
    fputs("\033[K", stderr);
}

// prepare_process has chosen a UTF-8 locale.
size_t printable_bytes(const char *text) {
    wchar_t character;
    const size_t most = strnlen(text, MB_LEN_MAX);
    const size_t bytes = mbrtowc(&character, text, most, &(mbstate_t){0});
    return bytes <= most && iswprint(character) ? bytes : 0;
}
