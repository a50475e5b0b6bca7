#include "core/files/read_back.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/portable.h"
#include "format/bytes.h"

// From RFC 9639, sections 8.1, 8.2 and 9.1.
enum {
    STREAMINFO_BYTES = 34,
    STREAMINFO_FORMAT_AT = 10,
    STREAMINFO_MD5_AT = 18,
    LAST_BLOCK_FLAG = 0x80,
};

struct cursor {
    int fd;
    uint64_t offset;
};

static bool take(struct cursor *cursor, void *bytes, size_t count) {
    const ssize_t got = pread(cursor->fd, bytes, count, (off_t)cursor->offset);
    cursor->offset += count;
    return got == (ssize_t)count;
}

static bool take_exactly(struct cursor *cursor, const void *expected, size_t count) {
    uint8_t piece[16384];
    for (size_t done = 0; done < count; done += sizeof piece) {
        const size_t bytes = LESSER(sizeof piece, count - done);
        if (!take(cursor, piece, bytes) ||
            memcmp(piece, (const uint8_t *)expected + done, bytes) != 0)
            return false;
    }
    return true;
}

struct block_header {
    bool is_last;
    uint8_t type;
    uint32_t bytes;
};

static bool take_block_header(struct cursor *cursor, struct block_header *header) {
    uint8_t bytes[4];
    if (!take(cursor, bytes, sizeof bytes))
        return false;
    header->is_last = bytes[0] & LAST_BLOCK_FLAG;
    header->type = bytes[0] & ~LAST_BLOCK_FLAG;
    header->bytes = (uint32_t)load_be(bytes + 1, 3);
    return true;
}

static bool take_streaminfo(struct cursor *cursor, struct block_header *header,
                            struct audio_format format, const struct track_summary *summary) {
    const uint64_t samples = summary->samples <= FLAC_MAX_SAMPLES ? summary->samples : 0;
    const uint64_t packed_format = (uint64_t)format.sample_rate << 44 |
                                   (uint64_t)(format.channels - 1) << 41 |
                                   (uint64_t)(format.bits - 1) << 36 | samples;
    uint8_t body[STREAMINFO_BYTES];
    return take_exactly(cursor, "fLaC", 4) && take_block_header(cursor, header) &&
           header->type == BLOCK_STREAMINFO && header->bytes == STREAMINFO_BYTES &&
           take(cursor, body, sizeof body) &&
           load_be(body + STREAMINFO_FORMAT_AT, 8) == packed_format &&
           memcmp(body + STREAMINFO_MD5_AT, summary->md5, sizeof summary->md5) == 0;
}

static bool take_other_blocks(struct cursor *cursor, struct block_header header,
                              const struct block_list *expected) {
    size_t found = 0;
    while (!header.is_last) {
        if (!take_block_header(cursor, &header))
            return false;
        if (header.type == BLOCK_SEEKTABLE || header.type == BLOCK_PADDING) {
            cursor->offset += header.bytes;
            continue;
        }
        if (found == expected->count)
            return false;
        const struct block *block = &expected->blocks[found++];
        if (header.type != block->type || header.bytes != block->bytes ||
            !take_exactly(cursor, block->body, block->bytes))
            return false;
    }
    return found == expected->count;
}

static bool take_frame_sync(struct cursor *cursor) {
    uint8_t bytes[2];
    return take(cursor, bytes, sizeof bytes) && bytes[0] == 0xFF && (bytes[1] & 0xFE) == 0xF8;
}

static bool reads_back(int fd, const struct track *track, const struct track_summary *summary) {
    struct cursor cursor = {.fd = fd};
    struct block_header first;
    struct stat status;
    return fstat(fd, &status) == 0 && (uint64_t)status.st_size == summary->output_bytes &&
           take_streaminfo(&cursor, &first, track->plan.format, summary) &&
           take_other_blocks(&cursor, first, track->blocks) &&
           (summary->samples ? take_frame_sync(&cursor) : cursor.offset == summary->output_bytes);
}

bool sync_and_read_back(int fd, const struct track *track, const struct track_summary *summary,
                        struct failure *failure) {
    if (fsync(fd) != 0)
        return fail_errno(failure, "cannot sync the output");
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    return reads_back(fd, track, summary) ||
           fail(failure, FLACUDA_ERROR_VERIFY, "the output did not read back as it was written");
}

bool holds_same_audio(const char *path, const struct track *track,
                      const struct track_summary *summary) {
    struct cursor cursor = {.fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    struct block_header first;
    if (cursor.fd < 0)
        return false;
    const bool is_same =
        track->md5 && take_streaminfo(&cursor, &first, track->plan.format, summary);
    close(cursor.fd);
    return is_same;
}
