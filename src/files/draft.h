// A draft is an output file that does not have its name yet.
//
// Where the file system allows, a draft has no name at all, so not even `kill -9` leaves a trace.
// Elsewhere, and for the instant before it replaces a file, it has a hidden name that depends on
// the final name alone, and its run holds a lock on it. So the next run knows where to look for the
// draft of a run that was killed, and can tell it from a draft that is still being written.
#pragma once

#include "os/access.h"

struct draft {
    struct file file;
    const char *path;  // the name that the draft will get
    char *hidden_path; // NULL unless the draft has that name now
    // As found under the draft's latest name. On sshfs and mergerfs each name has its own identity.
    struct file_status named;
};

struct draft_options {
    struct permissions permissions;
    bool try_nameless;
};

// Call draft_close afterwards, even on failure.
bool draft_create(struct draft *draft, const char *path, struct draft_options options,
                  struct failure *failure);

// Gives the draft its hidden name, if it has no name. Until the draft is published or closed, no
// other run can reserve the same output.
bool draft_reserve_name(struct draft *draft, struct failure *failure);

// These two let a draft that has reserved its name wait with no descriptor. It has no lock
// meanwhile, so another run may take its place; resuming then fails.
void draft_suspend(struct draft *draft);
bool draft_resume(struct draft *draft, struct failure *failure);

// Gives the draft its final name, in one step. The file stays open.
bool draft_publish(struct draft *draft, bool may_replace, struct failure *failure);

// A draft that was not published vanishes.
void draft_close(struct draft *draft);

// Removes the draft of `path` that a killed run left, if there is one.
void remove_dead_draft(const char *path);
