#include "input/libsndfile.h"

#include <pthread.h>
#include <string.h>

#include "base/portable.h"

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

static void explain_refusal(struct failure *failure) {
    if (sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT)
        fail(failure, FLACUDA_ERROR_INPUT, "this is not a known kind of audio file");
    else if (sf_error(NULL) == SF_ERR_UNSUPPORTED_ENCODING)
        refuse_container(failure, "this coding");
    else
        fail(failure, FLACUDA_ERROR_INPUT, "the file is cut short or damaged; libsndfile says: %s",
             sf_strerror(NULL));
}

SNDFILE *sound_open(struct sound_bytes *bytes, SF_INFO *info, struct failure *failure) {
    // libsndfile keeps the outcome of an open in global variables.
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
    SF_VIRTUAL_IO io = {
        .get_filelen = get_size, .seek = seek, .read = read_bytes, .tell = get_position};
    *info = (SF_INFO){0};
    pthread_mutex_lock(&opening);
    SNDFILE *file = sf_open_virtual(&io, SFM_READ, info, bytes);
    if (!file)
        explain_refusal(failure);
    pthread_mutex_unlock(&opening);
    if (sound_check_reads(bytes, failure))
        return file;
    if (file)
        sf_close(file);
    return NULL;
}

bool sound_offer_strings(SNDFILE *file, struct tags *tags, struct failure *failure) {
    static const struct {
        int type;
        const char *name;
    } strings[] = {
        {SF_STR_TITLE, "TITLE"},     {SF_STR_ARTIST, "ARTIST"},
        {SF_STR_ALBUM, "ALBUM"},     {SF_STR_TRACKNUMBER, "TRACKNUMBER"},
        {SF_STR_DATE, "DATE"},       {SF_STR_GENRE, "GENRE"},
        {SF_STR_COMMENT, "COMMENT"}, {SF_STR_COPYRIGHT, "COPYRIGHT"},
    };
    SF_INFO info = {0};
    sf_command(file, SFC_GET_CURRENT_SF_INFO, &info, sizeof info);
    const enum text_coding coding =
        (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_CAF ? TEXT_UTF8 : TEXT_UNSTATED;
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        const char *value = sf_get_string(file, strings[i].type);
        if (value &&
            !tags_offer_text(tags, FROM_CONTAINER, strings[i].name, coding,
                             (struct view){(const uint8_t *)value, strlen(value)}, failure))
            return false;
    }
    return true;
}
