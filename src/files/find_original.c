#include "files/find_original.h"

#include "container/foreign_layout.h"
#include "files/input_file.h"
#include "files/read_back.h"

static bool read_container(struct file file, flacuda_container *container,
                           struct failure *failure) {
    struct input *flac = open_flac(file, NULL, failure);
    if (!flac)
        return false;
    const struct input_facts *facts = input_facts(flac);
    struct original original;
    const bool ok = original_read(&original, &facts->blocks, facts->format, failure);
    if (ok && original.dialect)
        *container = original.container;
    original_free(&original);
    input_close(flac);
    return ok;
}

bool find_original(const char *path, flacuda_container *container, struct failure *failure) {
    // Merely to open a named pipe would disturb its sender.
    struct file_status status;
    if (status_of_target(path, &status) && status.kind != FILE_REGULAR)
        return fail(failure, FLACUDA_ERROR_INPUT, "only a regular file can be read in advance");
    struct input_file input = {0};
    const bool ok =
        input_file_open(&input, path, failure) && read_container(input.file, container, failure);
    input_file_close(&input);
    return ok;
}
