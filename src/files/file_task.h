// One file of a run. file_task.c takes it as far as its first sample, finish.c on from its last.
//
// A step that returns false ends the task. It has then failed, unless `failure` holds FLACUDA_OK:
// that is a skip, and the message says why.
#pragma once

#include "files/file_run.h"
#include "files/original.h"
#include "files/output.h"
#include "files/range.h"

enum { MAX_TASK_WARNINGS = 8 }; // after so many, the last makes way for the newest

struct file_task {
    struct track track;
    struct file_run *run;
    size_t index;
    struct original original;
    struct input *input;
    struct range range;
    struct output output;

    enum { INPUT_STAYS, INPUT_IS_DELETED, INPUT_IS_REPLACED } fate;
    bool resumes;        // the output exists, and may be this input's finished work
    bool changes_blocks; // the given tags and pictures are not all there yet
    bool copies_access;  // the output is to have the input's permissions
    bool is_published, input_deleted;
    struct track_summary summary;
    char warnings[MAX_TASK_WARNINGS][192];
    size_t warning_count;
};

// ---- file_task.c ----

// A track_list's `open`, for the list in a run.
struct track *file_task_open(struct track_list *list, size_t index);

struct input_options file_task_input_options(const struct file_task *task);

// Reads the header of the task's original.
bool file_task_open_input(struct file_task *task, struct failure *failure);

// ---- test_only.c ----

bool file_task_test(struct file_task *task, const char *path, struct failure *failure);

// ---- resume.c ----

// Each ends the task: in a skip if the output that exists is finished, or else in a failure. Only a
// dry run that would delete the input returns true.
bool file_task_resume(struct file_task *task, struct failure *failure);
bool file_task_resume_without_input(struct file_task *task, struct failure *failure);
bool file_task_skip_as_done(const struct file_task *task, struct failure *failure);

// ---- retag.c ----

// Fills the output anew with the input's own frames.
bool file_task_retag(struct file_task *task, struct failure *failure);
// Syncs that output, and decodes it from the disk.
bool file_task_check_retagged(struct file_task *task, struct failure *failure);

// ---- review.c ----

void file_task_warn(struct file_task *task, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Spares an input that holds something the output would lack, and applies
// FLACUDA_WARNINGS_AS_ERRORS. A pipe shows some of this only at its end, so call it again then.
bool file_task_review(struct file_task *task, struct failure *failure);

// Keeps an input that was to be deleted, and says why.
bool file_task_spare_input(struct file_task *task, const char *reason, struct failure *failure);

// Skips a file that was to be recompressed in place. Always returns false.
bool file_task_leave_in_place(struct file_task *task, const char *reason, struct failure *failure);

// ---- finish.c ----

// A track's `close`.
void file_task_close(struct track *track, const struct track_summary *summary,
                     const struct failure *failure);

// Call after the last read, with the samples that there were.
bool file_task_finish_input(struct file_task *task, uint64_t samples, struct failure *failure);

// Gives an output the owner, attributes and permissions of an input that is to be deleted. Where it
// cannot, the input is spared.
bool file_task_hand_over_owner(struct file_task *task, int fd, struct failure *failure);

// Deletes the input, if the output's name lasts and still leads to `output`.
bool file_task_delete_input(struct file_task *task, const struct stat *output,
                            struct failure *failure);

// ---- result.c ----

// Reports the result and frees the task. `failure` is NULL if every step was taken.
void file_task_end(struct file_task *task, const struct failure *failure);
