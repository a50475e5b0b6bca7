#include "paths.h"

#include <string.h>
#include <strings.h>

#include "allocate.h"
#include "text.h"

static const struct {
    const char *extension;
    enum file_kind kind;
} kinds[] = {
    {".wav", KIND_CONTAINER}, {".flac", KIND_FLAC},      {".wave", KIND_CONTAINER},
    {".bwf", KIND_CONTAINER}, {".rf64", KIND_CONTAINER}, {".w64", KIND_CONTAINER},
    {".aif", KIND_CONTAINER}, {".aiff", KIND_CONTAINER}, {".aifc", KIND_CONTAINER},
    {".caf", KIND_CONTAINER}, {".au", KIND_CONTAINER},   {".sph", KIND_CONTAINER},
    {".raw", KIND_RAW},       {".pcm", KIND_RAW},
};

const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// From the dot on; or the end of a name that has none.
static const char *extension_of(const char *path) {
    const char *name = last_component(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : strchr(name, '\0');
}

enum file_kind kind_of(const char *path) {
    const char *extension = extension_of(path);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    }
    return KIND_OTHER;
}

char *path_in(const char *folder, const char *name) {
    return CONCATENATE(folder, *last_component(folder) ? "/" : "", name);
}

char *with_flac_extension(const char *path) {
    size_t stem_length = (size_t)(extension_of(path) - path);
    char *renamed = resize(NULL, stem_length + sizeof ".flac");
    memcpy(mempcpy(renamed, path, stem_length), ".flac", sizeof ".flac");
    return renamed;
}
