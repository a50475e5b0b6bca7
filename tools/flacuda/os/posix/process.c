#include "../process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "../../allocate.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

enum { HIGH_DESCRIPTOR = 1000 };

static _Atomic(flacuda_context *) running_context;
static atomic_int caught_signal;
static _Atomic time_t caught_time;

// If standard input, output or error were closed, an output file could get that descriptor, and
// messages would land in the file.
static void occupy_standard_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        // Opened for the wrong direction, so that using the descriptor still fails.
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd ? O_RDONLY : O_WRONLY) < 0)
            _exit(EXIT_FAILURE);
    }
}

// The library keeps more files open under a higher limit, but does not raise the limit itself.
static void raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

// Linux doubles the table of descriptors as it fills, and once there are threads, each doubling
// stalls all of their open() calls for an RCU grace period.
static void grow_descriptor_table(void) {
    int fd = fcntl(STDIN_FILENO, F_DUPFD, HIGH_DESCRIPTOR);
    if (fd >= 0)
        close(fd);
}

void prepare_process(void) {
    occupy_standard_descriptors();
    raise_descriptor_limit();
    grow_descriptor_table();
    setlocale(LC_CTYPE, "C.UTF-8");
    // A closed pipe or a limit on file size is then a failed write, which the library cleans up.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool cuda_driver_is_loaded(void) {
    return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

static void die_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number) {
    int saved_errno = errno;
    if (!caught_signal) {
        caught_time = time(NULL);
        caught_signal = number;
        flacuda_cancel(running_context);
    } else if (time(NULL) - caught_time >= PATIENCE_SECONDS) {
        die_by(number);
    }
    errno = saved_errno;
}

void cancel_on_signals(flacuda_context *context) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    running_context = context;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) // as under nohup
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
}

void die_if_signalled(void) {
    if (caught_signal)
        die_by(caught_signal);
}

// The kernel frees everything sooner than the library and CUDA would, and need not wait for a GPU
// that is still starting. Only a build that looks for leaks frees the context first.
void end_process(flacuda_context *context, int status) {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    flacuda_context_destroy(context);
    exit(status);
#else
    (void)context;
    _exit(status);
#endif
}
