// A draft is an output file that does not have its name yet.
//
// Where the file system allows, it has no name at all (O_TMPFILE), so not even `kill -9` leaves a
// trace. Elsewhere, and for the instant before it replaces a file, it has a hidden name that
// depends on the final name alone, and its writer holds a lock on it. So the next run knows where
// to look for a dead run's draft, and can tell it from a live one.
#pragma once

#include <sys/stat.h>

#include "base/failure.h"

struct draft {
    int fd;            // -1 until it is created
    const char *path;  // the name that it will get
    char *hidden_path; // NULL unless it has that name now
    // As its latest name shows it. On sshfs and mergerfs each name has its own inode number.
    struct stat named;
};

// Whether this process could give a name to a file without one. That takes /proc.
bool nameless_drafts_work(void);

struct draft_options {
    mode_t mode;
    bool try_nameless, create_folders;
    const char *mirrored; // the input whose folders the new ones take after, or NULL
};

// Call draft_close afterwards, even on failure.
bool draft_create(struct draft *draft, const char *path, struct draft_options options,
                  struct failure *failure);

// Gives the draft its hidden name, if it has none. No other run gets past this until it is closed.
bool draft_stage(struct draft *draft, struct failure *failure);

// Gives the draft its final name, in one step. It stays open.
bool draft_publish(struct draft *draft, bool may_replace, struct failure *failure);

// A draft that was not published vanishes.
void draft_close(struct draft *draft);

// Removes the draft of `path` that a killed run left, if there is one.
void remove_dead_draft(const char *path);
