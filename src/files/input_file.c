#include "files/input_file.h"

#include "os/pipe.h"

// The first try does not wait, since a wait for a pipe's other end could not be cancelled.
static struct file open_path(const char *path) {
    const struct file file = file_open(path);
    return file_is_open(file) || os_last_error() != OS_ERROR_LOCKED ? file
                                                                    : file_open_waiting(path);
}

bool input_file_open(struct input_file *input, const char *path, struct failure *failure) {
    input->path = path;
    input->file = path ? open_path(path) : file_standard_input();
    input->is_missing = !file_is_open(input->file) && os_last_error() == OS_ERROR_NOT_FOUND;
    if (!file_is_open(input->file) || !status_of_file(input->file, &input->status))
        return fail_os(failure, "cannot open");
    if (input->status.kind == FILE_FOLDER)
        return fail(failure, FLACUDA_ERROR_INPUT, "this is a folder, not an audio file");
    return true;
}

void input_file_close(struct input_file *input) {
    if (input->path)
        file_close(&input->file);
}

bool input_file_wait(const struct input_file *input, const atomic_bool *cancelled,
                     struct failure *failure) {
    return !input->path || input->status.kind == FILE_REGULAR ||
           pipe_wait_for_sender(input->file, cancelled, failure);
}

bool input_file_is_named(const struct input_file *input) {
    return input->path && input->status.kind == FILE_REGULAR;
}

bool input_file_is_linked(const struct input_file *input) {
    struct file_status named;
    return input->status.name_count > 1 ||
           (input->path && status_of_name(input->path, &named) && named.kind == FILE_SYMBOLIC_LINK);
}

static bool fail_changed(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_IO, "the file changed while it was being read");
}

bool input_file_check_unchanged(const struct input_file *input, struct failure *failure) {
    struct file_status now;
    if (input->status.kind != FILE_REGULAR)
        return true;
    if (!status_of_file(input->file, &now))
        return fail_os(failure, "cannot read");
    return same_size_and_time(&now, &input->status) || fail_changed(failure);
}

bool input_file_check_untouched(const struct input_file *input, const char *path,
                                struct failure *failure) {
    struct file_status now;
    return (status_of_name(path, &now) && is_untouched(&now, &input->status)) ||
           fail_changed(failure);
}

bool input_file_reopen(struct input_file *input, struct failure *failure) {
    if (!input_file_is_named(input))
        return true;
    input->file = open_path(input->path);
    return file_is_open(input->file) ? input_file_check_unchanged(input, failure)
                                     : fail_os(failure, "cannot open");
}
