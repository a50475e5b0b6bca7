// The system's own matching also tries each file's short name, so that *.aif would find a.aiff.
#include "../wildcards.h"

#include <stdlib.h>
#include <string.h>

#include "../../allocate.h"
#include "../../paths.h"
#include "../../text.h"
#include "../files.h"
#include "os/path.h"
#include "os/windows/wide.h"

// After a mismatch, the latest star takes one more character.
static bool matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name) {
        const uint32_t wanted = take_folded_character(&pattern);
        if (wanted == '*') {
            after_star = pattern;
            resume = name;
        } else if (take_folded_character(&name) != wanted && wanted != '?') {
            if (!after_star)
                return false;
            take_character(&resume);
            pattern = after_star;
            name = resume;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static int by_name(const void *first, const void *second) {
    const struct folder_entry *a = first, *b = second;
    return compare_paths(a->name, b->name);
}

static size_t expand(const char *word, size_t settled, void (*take)(const char *path));

// The word is `folder`, `pattern` and `rest`. As in a shell, a leading dot must be typed.
static size_t expand_in(const char *folder, const char *pattern, const char *rest,
                        void (*take)(const char *path)) {
    struct folder_entry *entries;
    size_t count, taken = 0;
    if (!list_folder(*folder ? folder : ".", &entries, &count) || !count)
        return 0;
    qsort(entries, count, sizeof *entries, by_name);
    for (size_t i = 0; i < count; i++) {
        const char *name = entries[i].name;
        const bool can_hold_rest = !*rest || entries[i].type != ENTRY_REGULAR;
        if (can_hold_rest && (*name != '.' || *pattern == '.') && matches(pattern, name)) {
            char *match = CONCATENATE(folder, name), *path = CONCATENATE(match, rest);
            refuse_if_misread(match);
            taken += expand(path, strlen(match), take);
            free(path);
            free(match);
        }
        free(entries[i].name);
    }
    free(entries);
    return taken;
}

// Only what follows the first `settled` bytes may be a wildcard. Returns the count of paths.
static size_t expand(const char *word, size_t settled, void (*take)(const char *path)) {
    const char *wildcard = strpbrk(word + settled, "*?");
    if (!wildcard) {
        if (word[settled] && type_of_name(word) == ENTRY_UNKNOWN)
            return 0;
        take(CONCATENATE(word));
        return 1;
    }
    const char *rest = wildcard + strcspn(wildcard, "\\/");
    char *folder = format_text("%.*s", (int)(rest - word), word);
    char *pattern = CONCATENATE(last_component(folder));
    folder[strlen(folder) - strlen(pattern)] = '\0';
    const size_t taken = expand_in(folder, pattern, rest, take);
    free(pattern);
    free(folder);
    return taken;
}

void expand_wildcards(const char *word, void (*take)(const char *path)) {
    const size_t root = root_length(word); // \\?\ is no wildcard
    if (!strpbrk(word + root, "*?") || !expand(word, root, take))
        take(word);
}
