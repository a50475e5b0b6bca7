// The calls on files: each checks the caller's arguments, and hands them down to src/files.
#include "api/errors.h"
#include "api/import.h"
#include "files/convert_files.h"
#include "files/find_original.h"
#include "files/range.h"
#include "files/read_sheet.h"
#include "format/text.h"

enum { KNOWN_FLAGS = FLACUDA_NO_CUED_SEEK_POINTS * 2 - 1 };

static bool check_flags(const struct file_run *run, struct failure *failure) {
    const flacuda_file_options *options = &run->options;
    const bool has_range =
        options->skip.origin != FLACUDA_ORIGIN_NONE || options->until.origin != FLACUDA_ORIGIN_NONE;
    const char *problem = NULL;
    if (options->flags & ~(uint64_t)KNOWN_FLAGS)
        problem = "a file flag is unknown to this release";
    else if (run_has(run, FLACUDA_IGNORE_CHUNK_SIZES) && run_has(run, FLACUDA_TRUST_CHUNK_SIZES))
        problem = "chunk sizes cannot be both ignored and trusted";
    else if (run_has(run, FLACUDA_TEST_ONLY) &&
             run_has(run, FLACUDA_IN_PLACE | FLACUDA_DELETE_INPUT))
        problem = "a test neither replaces nor deletes its input";
    else if (run_has(run, FLACUDA_TEST_ONLY | FLACUDA_IN_PLACE) && (has_range || options->raw))
        problem = "only whole FLAC files can be tested or recompressed in place";
    else if (run_has(run, FLACUDA_TEST_ONLY | FLACUDA_IN_PLACE) && run_has(run, FLACUDA_SPLIT))
        problem = "a file that is tested or recompressed in place cannot be split";
    else if (run_keeps_foreign_metadata(run) && has_range)
        problem = "foreign metadata cannot be kept for a part of the audio";
    else if (run_has(run, FLACUDA_UPDATE) &&
             run_has(run, FLACUDA_TEST_ONLY | FLACUDA_IN_PLACE | FLACUDA_DELETE_INPUT |
                              FLACUDA_SKIP_EXISTING))
        problem = "an update does not test, delete or replace inputs, or skip all that exists";
    else if (options->copy_count >
             (run_has(run, FLACUDA_TEST_ONLY | FLACUDA_IN_PLACE) ? 0 : run->listed_count))
        problem = "there are more files to copy than files with outputs";
    else if (options->serial_number > UINT32_MAX)
        problem = "a serial number has 32 bits";
    return !problem || fail(failure, FLACUDA_ERROR_ARGUMENT, "%s", problem);
}

static bool import_options(struct file_run *run, const flacuda_file_options *options,
                           struct failure *failure) {
    return caller_import(&run->options, sizeof run->options, options, "flacuda_file_options",
                         failure) &&
           caller_import(&run->raw, sizeof run->raw, run->options.raw, "flacuda_raw_format",
                         failure) &&
           caller_check_unset(run->options.reserved, "flacuda_file_options", failure) &&
           caller_check_unset(run->raw.reserved, "flacuda_raw_format", failure) &&
           caller_check_unset(run->options.skip.reserved | run->options.until.reserved,
                              "flacuda_position", failure) &&
           text_check_charset(run->options.charset, failure) && check_flags(run, failure) &&
           range_check_options(&run->options, failure);
}

static bool check_encoding(const flacuda_file_options *options, struct failure *failure) {
    return !(options->container || options->raw_big_endian || options->raw_is_unsigned) ||
           fail(failure, FLACUDA_ERROR_ARGUMENT, "an output container is only for decoding");
}

static bool check_decoding(const struct file_run *run, struct failure *failure) {
    const flacuda_file_options *options = &run->options;
    const bool is_raw = options->container == FLACUDA_CONTAINER_RAW;
    const char *problem = NULL;
    if ((unsigned)options->container > FLACUDA_CONTAINER_RAW)
        problem = "the container is unknown to this release";
    else if (options->metadata || options->raw ||
             run_has(run, FLACUDA_IN_PLACE | FLACUDA_ONLY_SAME_AUDIO | FLACUDA_UPDATE))
        problem = "metadata, raw input and replacing FLAC files are only for encoding";
    else if (options->cue_sheet || run_has(run, FLACUDA_SPLIT | FLACUDA_REPLAY_GAIN))
        problem = "cue sheets and ReplayGain are only for encoding";
    else if (!is_raw && (options->raw_big_endian || options->raw_is_unsigned))
        problem = "a byte order and a sign are only for raw output";
    else if (is_raw && run_keeps_foreign_metadata(run))
        problem = "raw output has no place for foreign metadata";
    return !problem || fail(failure, FLACUDA_ERROR_ARGUMENT, "%s", problem);
}

static bool check_files(const flacuda_file *files, size_t count, struct failure *failure) {
    if (count && !caller_require(files, "files", failure))
        return false;
    for (size_t i = 0; i < count; i++) {
        flacuda_file file;
        if (!caller_import(&file, sizeof file, caller_element(files, i), "flacuda_file", failure))
            return false;
    }
    return true;
}

// The block holds none of the sheet's text, so a character set that takes any bytes will do.
static bool read_given_sheet(struct file_run *run, struct failure *failure) {
    const char *path = run->options.cue_sheet, *charset = run->options.charset;
    struct failure cause;
    return !path ||
           read_sheet_file(&run->given_sheet, path, charset ? charset : "ISO-8859-1", &cause) ||
           fail(failure, cause.status, "%s: %s", path, cause.message);
}

flacuda_status flacuda_encode_files(flacuda_context *context, const flacuda_settings *settings,
                                    const flacuda_file_options *options, const flacuda_file *files,
                                    size_t count) {
    struct file_run run = {.listed = files, .listed_count = count};
    struct api_metadata metadata = {0};
    struct failure failure;
    const bool is_valid =
        caller_require(context, "context", &failure) &&
        api_import_settings(&run.settings, settings, &failure) &&
        import_options(&run, options, &failure) && check_encoding(&run.options, &failure) &&
        api_import_metadata(&metadata, &run.given_blocks, run.options.metadata, &failure) &&
        check_files(files, count, &failure) && read_given_sheet(&run, &failure);
    run.settings.verify |= run_has(&run, FLACUDA_VERIFY);
    run.seek_rules = metadata.seek_rules;
    run.seek_rule_count = metadata.seek_rule_count;
    run.padding_bytes = metadata.padding_bytes;
    const bool done = is_valid && (!count || convert_files(context, &run, &failure));
    api_metadata_free(&metadata);
    block_list_free(&run.given_blocks);
    cue_free(&run.given_sheet);
    return done ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_decode_files(flacuda_context *context, const flacuda_file_options *options,
                                    const flacuda_file *files, size_t count) {
    struct file_run run = {.listed = files, .listed_count = count};
    struct failure failure;
    const bool is_valid = caller_require(context, "context", &failure) &&
                          api_import_settings(&run.settings, NULL, &failure) &&
                          import_options(&run, options, &failure) &&
                          check_decoding(&run, &failure) && check_files(files, count, &failure);
    run.decodes = !run_has(&run, FLACUDA_TEST_ONLY);
    run.settings.verify = run_has(&run, FLACUDA_VERIFY);
    const bool done = is_valid && (!count || convert_files(context, &run, &failure));
    return done ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_get_original_container(const char *path, flacuda_container *container) {
    struct failure failure;
    if (!caller_require(container, "container", &failure))
        return api_report(&failure);
    *container = FLACUDA_CONTAINER_DEFAULT;
    const bool found =
        caller_require(path, "path", &failure) && find_original(path, container, &failure);
    return found ? FLACUDA_OK : api_report(&failure);
}
