#include "files/read_back.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/cancel.h"
#include "base/portable.h"
#include "format/crc.h"
#include "format/frame_header.h"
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

static bool is_last_frame(struct view frame, const struct streaminfo *info) {
    struct frame_header header;
    if (!frame_read_header(frame.bytes, frame.count, &header))
        return false;
    const uint64_t first = header.counts_samples ? header.number : header.number * info->max_block;
    return first + header.samples == info->samples && crc16(frame.bytes, frame.count) == 0;
}

bool ends_with_last_frame(struct file file, const struct input_facts *facts) {
    const struct stored_flac *flac = &facts->flac;
    const uint64_t bytes = LESSER(flac->frames_end - flac->frames_start, flac->info.largest_frame);
    struct source source;
    if (!source_open(&source, file, NULL, &(struct failure){0}))
        return false;
    const struct view tail = source_view(&source, flac->frames_end - bytes, (size_t)bytes);
    bool found = false;
    for (size_t count = 1; !found && count <= tail.count; count++)
        found = is_last_frame((struct view){tail.bytes + tail.count - count, count}, &flac->info);
    source_release(&source);
    return found;
}

bool fail_to_read_back(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_VERIFY, "the output did not read back as it was written");
}

static bool check_every_byte(struct file file, const struct flac_writer *written,
                             const atomic_bool *cancelled, struct failure *failure) {
    struct source source;
    if (!source_open(&source, file, cancelled, failure))
        return false;
    uLong checksum = 0;
    for (uint64_t at = 0; at < source.size && check_not_cancelled(cancelled, &source.failure);
         at += READ_BYTES) {
        const struct view view = source_view(&source, at, READ_BYTES);
        checksum = crc32_z(checksum, view.bytes, view.count);
    }
    source_release(&source);
    if (source.failure.status)
        return fail(failure, source.failure.status, "the output: %s", source.failure.message);
    return (source.size == flac_writer_bytes(written) && checksum == written->checksum) ||
           fail_to_read_back(failure);
}

static bool check_header(struct file file, const struct flac_writer *written,
                         struct failure *failure) {
    struct input *flac = open_flac(file, NULL, failure);
    if (!flac)
        return false;
    const struct input_facts *facts = input_facts(flac);
    const bool is_right = streaminfo_same_audio(&facts->flac.info, &written->header.info) &&
                          block_list_equal(&facts->blocks, written->header.blocks);
    input_close(flac);
    return is_right || fail_to_read_back(failure);
}

bool sync_and_read_back(struct file file, const struct flac_writer *written,
                        const atomic_bool *cancelled, struct failure *failure) {
    return sync_output(file, failure) && check_every_byte(file, written, cancelled, failure) &&
           check_header(file, written, failure);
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
