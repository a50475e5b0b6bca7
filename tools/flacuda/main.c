// The flacuda command: it names the files and prints. The library does the rest.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "devices.h"
#include "file_list.h"
#include "messages.h"
#include "metadata.h"
#include "options.h"
#include "os/process.h"
#include "os/terminal.h"
#include "self_test.h"
#include "summary.h"

static flacuda_context *create_context(const struct request *request) {
    const flacuda_context_options options = {
        .size = sizeof options,
        .backend = (flacuda_backend)request->backend,
        .device = request->device,
        .threads = (uint32_t)request->threads,
        .time_stages = request->stats,
    };
    flacuda_context *context;
    if (flacuda_context_create(&options, &context) != FLACUDA_OK) {
        say(VERBOSITY_PROBLEMS, "%s", flacuda_error_message());
        end_process(NULL, EXIT_FAILURE);
    }
    return context;
}

static flacuda_status convert_files(flacuda_context *context, const struct request *request,
                                    const struct file_list *list, struct report *report) {
    flacuda_file_options options = {
        .size = sizeof options,
        .flags = request->flags | list->flags,
        .skip = request->skip,
        .until = request->until,
        .user = report,
        .on_result = report_result,
        .on_progress = progress_line_is_wanted() ? report_progress : NULL,
        .charset = request->charset,
        .copy_count = list->copy_count,
        .serial_number = request->serial_number,
        .albums = list->albums,
        .cue_sheet = request->cue_sheet,
    };
    report->files = list->files;
    report->file_count = list->count;
    report->first_copy = list->count - list->copy_count;
    report->flags = options.flags;
    if (request->decodes) {
        options.container = request->container;
        options.raw_big_endian = request->raw_options.big_endian > 0;
        options.raw_is_unsigned = request->raw_options.is_unsigned > 0;
        return flacuda_decode_files(context, &options, list->files, list->count);
    }
    flacuda_metadata metadata = gathered_metadata();
    metadata.padding_bytes = (size_t)request->padding_bytes;
    options.metadata = &metadata;
    options.raw = request->raw.size ? &request->raw : NULL;
    return flacuda_encode_files(context, &request->settings, &options, list->files, list->count);
}

static noreturn void finish(flacuda_context *context, bool succeeded, int stdout_error) {
    if (stdout_error == 0)
        stdout_error = flush_stdout();
    if (stdout_error != 0)
        say(VERBOSITY_PROBLEMS, "standard output: %s", strerror(stdout_error));
    end_process(context, succeeded && stdout_error == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static noreturn void run(const struct request *request) {
    // These last as long as the process.
    static struct file_list list;
    static struct report report;
    report = start_report(request);
    list = list_files(request, &report);

    flacuda_context *context = create_context(request);
    cancel_on_signals(context);
    flacuda_status status = convert_files(context, request, &list, &report);
    clear_progress_line();

    // The library checks the options before it opens any file.
    size_t reported = report.done + report.copied + report.skipped + report.failed;
    if (status == FLACUDA_ERROR_ARGUMENT && reported == 0)
        refuse("%s", flacuda_error_message());

    // Each file's failure has been printed already. This prints a failure of the whole run.
    bool all_reported = reported == report.file_count;
    if (status == FLACUDA_ERROR_CANCELLED)
        say(VERBOSITY_ALL, "interrupted after %zu of %zu %s", reported, report.file_count,
            files_word(report.file_count));
    else if (status != FLACUDA_OK && !report.stdout_error && !(all_reported && report.failed > 0))
        say(VERBOSITY_PROBLEMS, "%s", flacuda_error_message());
    print_summary(&report, context);
    if (request->stats)
        print_stage_times(context);
    die_if_signalled();

    bool warning_fails = report.warned && (request->flags & FLACUDA_WARNINGS_AS_ERRORS);
    finish(context, status == FLACUDA_OK && report.unreadable == 0 && !warning_fails,
           report.stdout_error);
}

static bool passes_self_test(const struct request *request) {
    const int level = request->settings.level;
    return request->has_level ? self_test(stdout, level, level)
                              : self_test(stdout, 0, FLACUDA_MAX_LEVEL);
}

int main(int argc, char **argv) {
    prepare_process();
    const struct request *request = parse_command_line(argc, argv);
    switch (request->action) {
    case ACTION_CONVERT:
        run(request);
    case ACTION_HELP:
        print_help();
        break;
    case ACTION_VERSION:
        printf("flacuda %s\n", flacuda_version());
        break;
    case ACTION_LIST_DEVICES:
        list_devices();
        break;
    case ACTION_SELF_TEST:
        finish(NULL, passes_self_test(request), 0);
    }
    finish(NULL, true, 0);
}
