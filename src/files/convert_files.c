#include "files/convert_files.h"

#include <stdlib.h>

#include "files/copy_file.h"
#include "files/decode_file.h"
#include "files/encode_file.h"
#include "files/test_file.h"

struct file_list {
    struct stream_list list;
    struct file_run *run;
};

static struct file_run *run_of(struct stream_list *list) {
    return ((struct file_list *)list)->run;
}

static bool read_pcm(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    return conversion_read((struct conversion *)stream, position, samples, pcm, got, failure);
}

static void end_conversion(struct conversion *conversion, const struct failure *failure) {
    conversion_end(conversion, failure);
    free(conversion);
}

static void close_stream(struct stream *stream, const struct failure *failure) {
    struct conversion *conversion = (struct conversion *)stream;
    struct failure late_failure;
    if (!failure) {
        conversion->samples = stream->samples;
        failure = conversion->finish(conversion, &late_failure) ? NULL : &late_failure;
    }
    end_conversion(conversion, failure);
}

static bool prepare(struct conversion *conversion, struct failure *failure) {
    if (conversion_is_copy(conversion))
        return copy_file(conversion, failure);
    if (run_has(conversion->run, FLACUDA_TEST_ONLY))
        return test_file(conversion, failure);
    return conversion->run->decodes ? decode_file(conversion, failure)
                                    : encode_file(conversion, failure);
}

static struct stream *open_stream(struct stream_list *list, size_t index) {
    struct file_run *run = run_of(list);
    struct conversion *conversion = malloc(sizeof *conversion);
    struct failure failure;
    if (!conversion) {
        fail_out_of_memory(&failure);
        file_run_report_result(run, &(flacuda_file_result){.size = sizeof(flacuda_file_result),
                                                           .index = index,
                                                           .outcome = FLACUDA_FILE_FAILED,
                                                           .status = failure.status,
                                                           .message = failure.message});
        return NULL;
    }
    const bool ready =
        conversion_begin(conversion, run, index, &failure) && prepare(conversion, &failure);
    if (!ready || !conversion->finish) {
        end_conversion(conversion, ready ? NULL : &failure);
        return NULL;
    }
    conversion->stream.read = read_pcm;
    conversion->stream.close = close_stream;
    return &conversion->stream;
}

static bool report_progress(struct stream_list *list, uint64_t pcm_bytes_done, double fraction) {
    return file_run_report_progress(run_of(list), pcm_bytes_done, fraction);
}

bool convert_files(flacuda_context *context, struct file_run *run, struct failure *failure) {
    struct file_list files = {
        {.count = run->file_count, .open = open_stream, .progress = report_progress}, run};
    return file_run_begin(run, engine_cancel_flag(context), failure) &&
           file_run_end(run, engine_run(context, &files.list, failure), failure);
}
