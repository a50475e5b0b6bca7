// Hands a run's files to the engine, each as a stream.
#pragma once

#include "files/file_run.h"

// `run` holds the caller's arguments, with at least one file, and is otherwise zero.
bool convert_files(flacuda_context *context, struct file_run *run, struct failure *failure);
