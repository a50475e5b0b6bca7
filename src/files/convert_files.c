#include "files/convert_files.h"

#include "files/album.h"
#include "files/check_image.h"
#include "files/copy_file.h"
#include "files/decode_file.h"
#include "files/encode_file.h"
#include "files/errands.h"
#include "files/gain_albums.h"
#include "files/loudness.h"
#include "files/test_file.h"

struct file_list {
    struct stream_list list;
    struct file_run *run;
    struct errands errands;
};

static bool read_pcm(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    return conversion_read((struct conversion *)stream, position, samples, pcm, got, failure);
}

static void end_conversion(struct conversion *conversion, const struct failure *failure) {
    if (conversion->errand->album)
        album_take(conversion, failure);
    else
        conversion_end(conversion, failure);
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

static bool prepare_encoding(struct conversion *conversion, struct failure *failure) {
    const bool is_ready = encode_file(conversion, failure);
    if (!conversion_loudness(conversion))
        return is_ready;
    return (is_ready || (failure->status == FLACUDA_OK && measure_skipped(conversion, failure))) &&
           measure_stream(conversion, failure);
}

static bool prepare(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    if (!file_run_check_alive(run, failure))
        return false;
    if (conversion->errand->image)
        return check_image(conversion, failure);
    if (!file_run_check_claim(run, conversion->errand->file, failure))
        return false;
    if (conversion->errand->is_copy)
        return copy_file(conversion, failure);
    if (run_has(run, FLACUDA_TEST_ONLY))
        return test_file(conversion, failure);
    return run->decodes ? decode_file(conversion, failure) : prepare_encoding(conversion, failure);
}

static void report_ending(struct file_run *run, const struct errand *errand,
                          const struct failure *ending) {
    flacuda_file_result result = {
        .size = sizeof result,
        .index = errand->listed,
        .outcome = ending->status ? FLACUDA_FILE_FAILED : FLACUDA_FILE_SKIPPED,
        .status = ending->status,
        .message = ending->message,
        .output = file_at(run->listed, errand->listed, run->options.flags).output};
    file_run_report_result(run, &result);
}

static struct stream *open_stream(struct stream_list *list, size_t index) {
    const struct file_list *files = (struct file_list *)list;
    const struct errand *errand = &files->errands.errands[index];
    struct conversion *conversion = errand->ending ? NULL : conversion_create(files->run, errand);
    struct failure failure;
    if (!conversion) {
        fail_out_of_memory(&failure);
        report_ending(files->run, errand, errand->ending ? errand->ending : &failure);
        return NULL;
    }
    const bool ready = prepare(conversion, &failure);
    if (!ready || !conversion->finish) {
        end_conversion(conversion, ready ? NULL : &failure);
        return NULL;
    }
    conversion->stream.read = read_pcm;
    conversion->stream.close = close_stream;
    return &conversion->stream;
}

static bool report_progress(struct stream_list *list, uint64_t pcm_bytes_done, double fraction) {
    return file_run_report_progress(((struct file_list *)list)->run, pcm_bytes_done, fraction);
}

// An album is left unfinished by a run that is cut short, or by a member that got no memory.
static bool run_errands(flacuda_context *context, struct file_list *files,
                        struct failure *failure) {
    files->list.count = files->errands.count;
    const bool reached_the_end = engine_run(context, &files->list, failure);
    if (reached_the_end)
        fail_out_of_memory(failure);
    for (struct album *album = files->errands.albums; album; album = album->next)
        album_abandon(album, failure);
    return reached_the_end;
}

bool convert_files(flacuda_context *context, struct file_run *run, struct failure *failure) {
    struct file_list files = {{.open = open_stream, .progress = report_progress}, .run = run};
    run->cancelled = engine_cancel_flag(context);
    const bool ok = errands_plan(&files.errands, run, failure) &&
                    form_gain_albums(&files.errands, run, failure) &&
                    file_run_begin(run, failure) &&
                    file_run_end(run, run_errands(context, &files, failure), failure);
    errands_free(&files.errands);
    return ok;
}
