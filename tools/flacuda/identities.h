// Telling files and folders apart, however their paths are spelled.
#pragma once

#include "os/files.h"

bool is_same_file(const char *path, const char *other);

// All zero is empty.
struct folder_set {
    struct folder_slot *slots; // a hash table, at most half full
    size_t count, capacity;
};

// Returns false if the set has the folder already. One that cannot be reached always counts as new.
bool folder_set_add(struct folder_set *set, const char *path);
void folder_set_free(struct folder_set *set);
