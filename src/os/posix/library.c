#include "os/library.h"

#include <dlfcn.h>

void *library_load(const char *name, const char **reason) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        *reason = dlerror();
    return library;
}

void *library_symbol(void *library, const char *name) {
    return dlsym(library, name);
}
