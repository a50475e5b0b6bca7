// Creating folders, looking into them, and making the names in them last.
#pragma once

#include "os/access.h"
#include "os/path.h"

// Succeeds if the name is taken already. The owner may use a new folder fully, and nobody else may
// do more than `limit` allows; with a NULL `limit`, the folder gets the user's defaults.
bool folder_create(const char *path, const struct access *limit, struct failure *failure);

// If the folder has a name that differs from this only in the case of ASCII letters, `name` becomes
// that.
void folder_match_case(const char *path, char *name);

// Makes the names in the folder last through a power cut.
bool folder_sync(const char *path);
