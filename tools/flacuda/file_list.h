// Turns operands, folders and lists into pairs of an input and its output.
#pragma once

#include "report.h"
#include "request.h"

struct file_list {
    flacuda_file *files;
    const char **albums; // of each file
    size_t count;
    size_t copy_count; // the last so many are to be copied
    uint64_t flags;    // from flacuda_file_flags: what these files need beyond the request's
};

// Ends the command if the operands are wrong or ambiguous. A folder's problems go to `report`.
struct file_list list_files(const struct request *request, struct report *report);

// Whether the line has the form INPUT OUTPUT.
bool second_operand_is_output(const struct request *request);

// The name of an input's output, which the caller frees; or NULL if the run names no outputs.
// `within` is the end of `input` that is repeated under --output-dir or --output-prefix.
char *output_for(const struct request *request, const char *input, const char *within);
