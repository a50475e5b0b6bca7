#include "../process.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "../clock.h"
#include "os/system.h"

static _Atomic(flacuda_context *) running_context;
static _Atomic double caught_time; // 0 until then

void prepare_process(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    // An empty drive is then an error, and not a dialog that stops the run.
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
}

bool cuda_driver_is_loaded(void) {
    return GetModuleHandleA(CUDA_DRIVER_NAME) != NULL;
}

// It runs on a thread of its own. To return FALSE ends the process.
static BOOL WINAPI on_event(DWORD event) {
    double first_time = 0;
    if (atomic_compare_exchange_strong(&caught_time, &first_time, clock_seconds()))
        flacuda_cancel(running_context);
    else if (clock_seconds() - first_time >= PATIENCE_SECONDS)
        return FALSE;
    // When the console closes, the process has a few seconds, but only until this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void cancel_on_signals(flacuda_context *context) {
    running_context = context;
    SetConsoleCtrlHandler(on_event, TRUE);
}

void die_if_signalled(void) {
    if (caught_time != 0)
        end_process(NULL, (int)STATUS_CONTROL_C_EXIT);
}

// ExitProcess would run the driver's clean-up, after killing threads that may hold its locks.
void end_process(flacuda_context *context, int status) {
    (void)context;
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}
