#include "../wildcards.h"

// The shell has done it.
void expand_wildcards(const char *word, void (*take)(const char *path)) {
    take(word);
}
