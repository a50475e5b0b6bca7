#include "container/libsndfile_io.h"

#include "base/portable.h"
#include "container/refusals.h"
#include "os/lock.h"

static sf_count_t get_size(void *user) {
    return ((struct sound_bytes *)user)->size;
}

static sf_count_t get_position(void *user) {
    return ((struct sound_bytes *)user)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *user) {
    struct sound_bytes *bytes = user;
    const sf_count_t from = whence == SEEK_SET   ? 0
                            : whence == SEEK_CUR ? bytes->position
                                                 : bytes->size;
    sf_count_t position;
    if (__builtin_add_overflow(from, offset, &position) || position < 0)
        return -1;
    return bytes->position = position;
}

static sf_count_t read_bytes(void *out, sf_count_t count, void *user) {
    struct sound_bytes *bytes = user;
    count = LESSER(count, bytes->size - bytes->position);
    if (count <= 0)
        return 0;
    if (!source_read(bytes->source, bytes->start + (uint64_t)bytes->position, out, (size_t)count,
                     &bytes->failure))
        return 0;
    bytes->position += count;
    return count;
}

bool sound_check_reads(const struct sound_bytes *bytes, struct failure *failure) {
    if (bytes->failure.status)
        *failure = bytes->failure;
    return !bytes->failure.status;
}

// libsndfile's codes do not tell damage from what it has not implemented.
static void explain_refusal(struct failure *failure) {
    if (sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT)
        refuse_unknown_kind(failure);
    else if (sf_error(NULL) == SF_ERR_UNSUPPORTED_ENCODING)
        refuse_container(failure, "this coding");
    else
        fail(failure, FLACUDA_ERROR_INPUT, "libsndfile cannot read the header: %s",
             sf_strerror(NULL));
}

SNDFILE *sound_open(struct sound_bytes *bytes, SF_INFO *info, struct failure *failure) {
    // libsndfile keeps the outcome of an open in global variables.
    static struct lock opening = LOCK_INITIALIZER;
    SF_VIRTUAL_IO io = {
        .get_filelen = get_size, .seek = seek, .read = read_bytes, .tell = get_position};
    *info = (SF_INFO){0};
    lock_take(&opening);
    SNDFILE *file = sf_open_virtual(&io, SFM_READ, info, bytes);
    if (!file)
        explain_refusal(failure);
    lock_release(&opening);
    if (sound_check_reads(bytes, failure))
        return file;
    if (file)
        sf_close(file);
    return NULL;
}
