#include "files/read_back.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/cancel.h"
#include "os/source.h"

enum { READ_BYTES = 256 * 1024, DECODED_SAMPLES = 65536 };

bool sync_output(struct file file, struct failure *failure) {
    return file_sync(file) || fail_os(failure, "cannot sync the output");
}

struct input *open_flac(struct file file, const atomic_bool *cancelled, struct failure *failure) {
    const struct input_options options = {
        .is_test = true, .asks_libflac = LIBFLAC_ALWAYS, .cancelled = cancelled};
    struct input *input = input_open(file, &options, failure);
    if (!input || input_facts(input)->is_flac)
        return input;
    input_close(input);
    fail(failure, FLACUDA_ERROR_INPUT, "it is not FLAC");
    return NULL;
}

bool decode_to_end(struct input *flac, const atomic_bool *cancelled, uint64_t *samples,
                   struct failure *failure) {
    uint8_t *pcm = malloc(DECODED_SAMPLES * SAMPLE_BYTES(input_facts(flac)->format));
    bool ok = pcm || fail_out_of_memory(failure);
    for (size_t got = DECODED_SAMPLES; ok && got == DECODED_SAMPLES; *samples += got)
        ok = check_not_cancelled(cancelled, failure) &&
             input_read(flac, *samples, DECODED_SAMPLES, pcm, &got, failure);
    free(pcm);
    return ok && input_finish(flac, failure);
}

bool fail_to_read_back(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_VERIFY, "the output did not read back as it was written");
}

// Of Ogg, these are the bytes in the pages, which were taken only if their CRCs were right.
static bool check_every_byte(struct source *native, const struct flac_writer *written,
                             struct failure *failure) {
    uLong checksum = 0;
    for (uint64_t at = 0; at < native->size; at += READ_BYTES) {
        const struct view view = source_view(native, at, READ_BYTES);
        checksum = crc32_z(checksum, view.bytes, view.count);
    }
    if (native->failure.status)
        return fail(failure, native->failure.status, "the output: %s", native->failure.message);
    return (native->size == written->header_bytes + written->header.frame_bytes &&
            checksum == written->checksum) ||
           fail_to_read_back(failure);
}

static bool has_header_and_size(struct input *flac, const struct flac_writer *written) {
    const struct input_facts *facts = input_facts(flac);
    return input_bytes(flac) == flac_writer_bytes(written) &&
           streaminfo_same_audio(&facts->flac.info, &written->header.info) &&
           block_list_equal(&facts->blocks, written->header.blocks);
}

bool sync_and_read_back(struct file file, const struct flac_writer *written,
                        const atomic_bool *cancelled, struct failure *failure) {
    if (!sync_output(file, failure))
        return false;
    struct input *flac = open_flac(file, cancelled, failure);
    if (!flac) {
        const struct failure cause = *failure;
        return cause.status == FLACUDA_ERROR_INPUT || cause.status == FLACUDA_ERROR_UNSUPPORTED
                   ? fail_to_read_back(failure)
                   : fail(failure, cause.status, "the output: %s", cause.message);
    }
    struct source *native = input_native_flac(flac);
    const bool ok = native && has_header_and_size(flac, written)
                        ? check_every_byte(native, written, failure)
                        : fail_to_read_back(failure);
    input_close(flac);
    return ok;
}

bool states_same_audio(const char *path, const struct streaminfo *info) {
    struct file file = file_open(path);
    if (!file_is_open(file))
        return false;
    struct input *flac = open_flac(file, NULL, &(struct failure){0});
    const bool is_same = flac && streaminfo_has_md5(info) &&
                         streaminfo_same_audio(&input_facts(flac)->flac.info, info);
    input_close(flac);
    file_close(&file);
    return is_same;
}
