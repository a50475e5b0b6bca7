// Turns operands, folders and lists into pairs of an input and its output.
#pragma once

#include "report.h"
#include "request.h"

struct file_list {
    flacuda_file *files;
    size_t count;
    bool needs_folders; // the outputs' folders may not exist yet
};

// Ends the command if the operands are wrong or ambiguous. A folder's problems go to `report`.
struct file_list list_files(const struct request *request, struct report *report);
