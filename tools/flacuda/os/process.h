// The process around a run: its environment, its signals and its end.
#pragma once

#include <stdbool.h>
#include <stdnoreturn.h>

#include "flacuda.h"

// Call first.
void prepare_process(void);

bool stdout_is_terminal(void);
bool stderr_is_terminal(void);

// Whether the library has loaded the driver into this process.
bool cuda_driver_is_loaded(void);

// From now on, SIGINT, SIGTERM and SIGHUP cancel the context's call, so that it can clean up.
void cancel_on_signals(flacuda_context *context);
// Dies by the signal that cancelled the run, if one did, so that a shell's loop stops too.
void die_if_signalled(void);

// `context` may be NULL.
noreturn void end_process(flacuda_context *context, int status);
