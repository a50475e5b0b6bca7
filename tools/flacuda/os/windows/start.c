// The C library would give main its words in the local code page, which cannot hold every name.
#include <stdlib.h>

#include "../../allocate.h"
#include "os/windows/wide.h"

int main(int argc, char **argv);

int wmain(int argc, wchar_t **wide) {
    char **words = require_memory(calloc((size_t)argc + 1, sizeof *words));
    for (int i = 0; i < argc; i++)
        words[i] = require_memory(narrow(wide[i]));
    const int status = main(argc, words);
    free(words);
    return status;
}

// Wildcards are for inputs alone. The C library would also expand those in a tag's value.
int _dowildcard = 0;
