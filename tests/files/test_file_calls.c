// What flacuda_encode_files promises to a program that, unlike the command, prepares nothing:
// default signal handlers, few descriptors, callbacks that give up.
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"
#include "flacuda.h"

enum { MANY_FILES = 3000 };

static const char input[] = "in.raw";
static const flacuda_raw_format raw = {
    .size = sizeof raw, .sample_rate = 8000, .channels = 1, .bits_per_sample = 16};

struct tally {
    flacuda_context *context;
    size_t results, encoded;
    size_t refuse_at, cancel_at; // the result at which to do so; 0 for never
    bool seen[MANY_FILES];
};

static int count_result(void *user, const flacuda_file_result *result) {
    struct tally *tally = user;
    CHECK(!tally->seen[result->index]);
    tally->seen[result->index] = true;
    tally->encoded += result->outcome == FLACUDA_FILE_ENCODED;
    if (++tally->results == tally->cancel_at)
        flacuda_cancel(tally->context);
    return tally->results == tally->refuse_at;
}

static flacuda_status encode(struct tally *tally, const flacuda_file *files, size_t count) {
    const flacuda_file_options options = {
        .size = sizeof options, .raw = &raw, .user = tally, .on_result = count_result};
    return flacuda_encode_files(tally->context, NULL, &options, files, count);
}

// Returns how many outputs there were, having removed them.
static size_t encode_many(struct tally *tally, flacuda_status expected) {
    static char names[MANY_FILES][16];
    static flacuda_file files[MANY_FILES];
    for (int i = 0; i < MANY_FILES; i++) {
        snprintf(names[i], sizeof names[i], "%d.flac", i);
        files[i] = (flacuda_file){sizeof files[i], input, names[i]};
    }
    CHECK_THAT(encode(tally, files, MANY_FILES) == expected, "%s", flacuda_error_message());
    size_t outputs = 0;
    for (int i = 0; i < MANY_FILES; i++)
        outputs += unlink(names[i]) == 0;
    return outputs;
}

static void test_more_files_than_descriptors(flacuda_context *context) {
    struct tally tally = {.context = context};
    CHECK(encode_many(&tally, FLACUDA_OK) == MANY_FILES);
    CHECK(tally.encoded == MANY_FILES);
}

static void test_callback_ends_the_run(flacuda_context *context) {
    struct tally tally = {.context = context, .refuse_at = 10};
    CHECK(encode_many(&tally, FLACUDA_ERROR_CALLBACK) < MANY_FILES);
    CHECK(tally.results == 10);
}

static void test_cancel_reports_just_the_finished_files(flacuda_context *context) {
    struct tally tally = {.context = context, .cancel_at = 10};
    CHECK(encode_many(&tally, FLACUDA_ERROR_CANCELLED) == tally.encoded);
    CHECK(tally.results == tally.encoded && tally.encoded < MANY_FILES);
}

static void test_first_failure_is_returned(flacuda_context *context) {
    const flacuda_file files[] = {{sizeof files[0], "missing.raw", "a.flac"},
                                  {sizeof files[0], input, "no/such/folder.flac"},
                                  {sizeof files[0], input, "c.flac"}};
    struct tally tally = {.context = context};
    CHECK(encode(&tally, files, 3) == FLACUDA_ERROR_IO);
    CHECK(strstr(flacuda_error_message(), "missing.raw"));
    CHECK(tally.results == 3 && tally.encoded == 1 && unlink("c.flac") == 0);
}

static void test_closed_pipe_raises_no_signal(flacuda_context *context) {
    int ends[2];
    const int saved = dup(STDOUT_FILENO);
    signal(SIGPIPE, SIG_DFL);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    const flacuda_file file = {sizeof file, input, NULL};
    CHECK(encode(&(struct tally){.context = context}, &file, 1) == FLACUDA_ERROR_IO);
    CHECK(dup2(saved, STDOUT_FILENO) >= 0 && close(saved) == 0 && close(ends[1]) == 0);

    sigset_t blocked;
    CHECK(pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGPIPE));
    CHECK(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}

static flacuda_context *context_to_cancel;

static void cancel_on_alarm(int number) {
    (void)number;
    flacuda_cancel(context_to_cancel); // NOLINT(bugprone-signal-handler): it is made for this
}

static void test_fifo_without_a_partner_can_be_cancelled(flacuda_context *context) {
    const flacuda_file files[] = {{sizeof files[0], "fifo", "a.flac"},
                                  {sizeof files[0], input, "fifo"}};
    CHECK(mkfifo("fifo", 0600) == 0);
    context_to_cancel = context;
    signal(SIGALRM, cancel_on_alarm);
    for (int i = 0; i < 2; i++) {
        ualarm(100000, 0);
        CHECK(encode(&(struct tally){.context = context}, &files[i], 1) == FLACUDA_ERROR_CANCELLED);
    }
    CHECK(unlink("fifo") == 0);
}

int main(void) {
    char folder[] = "files-XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    const int fd = creat(input, 0600);
    CHECK(ftruncate(fd, 200) == 0 && close(fd) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){1024, 1024}) == 0);

    flacuda_context *context;
    const flacuda_context_options options = {
        .size = sizeof options, .backend = FLACUDA_BACKEND_CPU, .threads = 4};
    CHECK(flacuda_context_create(&options, &context) == FLACUDA_OK);
    test_callback_ends_the_run(context);
    test_cancel_reports_just_the_finished_files(context);
    test_fifo_without_a_partner_can_be_cancelled(context);
    test_first_failure_is_returned(context);
    test_closed_pipe_raises_no_signal(context);
    test_more_files_than_descriptors(context);
    flacuda_context_destroy(context);

    // This fails if any temporary file was left.
    CHECK(unlink(input) == 0 && chdir("..") == 0 && rmdir(folder) == 0);
}
