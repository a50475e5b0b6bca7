// The process around a run: its environment, its signals and its end.
#pragma once

#include <stdbool.h>
#include <stdnoreturn.h>

#include "flacuda.h"

// Call first.
void prepare_process(void);

// Whether the library has loaded the driver into this process.
bool cuda_driver_is_loaded(void);

// A second signal ends the process without cleaning up, but only this long after the first:
// timeout(1) and others send theirs twice.
enum { PATIENCE_SECONDS = 2 };

// From now on, Ctrl-C, a request to end and the terminal's closing cancel the context's call, so
// that it can clean up.
void cancel_on_signals(flacuda_context *context);
// Dies by the signal that cancelled the run, if one did, so that a shell's loop stops too.
void die_if_signalled(void);

// `context` may be NULL.
noreturn void end_process(flacuda_context *context, int status);
