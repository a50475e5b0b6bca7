// One file of a run. file_task.c takes it as far as its first sample, finish.c on from its last.
//
// A step that returns false ends the task. It has then failed, unless `failure` holds FLACUDA_OK:
// that is a skip, and the message says why.
#pragma once

#include "core/files/file_run.h"
#include "core/files/original.h"
#include "core/files/output.h"
#include "core/files/range.h"

enum { MAX_TASK_WARNINGS = 5 }; // subset, cue sheet, MD5, an input that is kept, tags not added

struct file_task {
    struct track track;
    struct file_run *run;
    size_t index;
    struct original original;
    struct input *input;
    struct range range;
    struct output output;

    enum { INPUT_STAYS, INPUT_IS_DELETED, INPUT_IS_REPLACED } fate;
    bool is_published, input_deleted;
    struct track_summary summary;
    char warnings[MAX_TASK_WARNINGS][192];
    size_t warning_count;
};

// ---- file_task.c ----

// A track_list's `open`, for the list in a run.
struct track *file_task_open(struct track_list *list, size_t index);

// Reads the header of the task's original.
bool file_task_open_input(struct file_task *task, struct failure *failure);

// ---- test_only.c ----

bool file_task_test(struct file_task *task, const char *path, struct failure *failure);

// ---- review.c ----

void file_task_warn(struct file_task *task, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Spares an input that holds something the output would lack, and applies
// FLACUDA_WARNINGS_AS_ERRORS. A pipe shows some of this only at its end, so call it again then.
bool file_task_review(struct file_task *task, struct failure *failure);

// Skips a file that was to be recompressed in place. Always returns false.
bool file_task_leave_in_place(struct file_task *task, const char *reason, struct failure *failure);

// ---- finish.c ----

// A track's `close`.
void file_task_close(struct track *track, const struct track_summary *summary,
                     const struct failure *failure);

// Whether the output is to have the input's permissions.
bool file_task_copies_permissions(const struct file_task *task);

// ---- result.c ----

// Reports the result and frees the task. `failure` is NULL if every step was taken.
void file_task_end(struct file_task *task, const struct failure *failure);
