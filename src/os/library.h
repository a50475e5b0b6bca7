// Shared libraries that are loaded at run time.
#pragma once

// The library stays loaded. Where it cannot be, this returns NULL and sets `*reason`, which lasts
// until this thread's next call here.
void *library_load(const char *name, const char **reason);

// NULL if there is no such symbol.
void *library_symbol(void *library, const char *name);
