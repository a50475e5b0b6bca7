#include "input/other_checks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format/bytes.h"
#include "input/extent.h"
#include "input/reader.h"

// The length in a NIST SPHERE header, which is text; or 0.
static long long sphere_length(struct source *source, uint64_t start) {
    static const char field[] = "\nsample_count -i ";
    char header[1024] = {0};
    const struct view view = source_view(source, start, sizeof header - 1);
    const char *found = strstr(memcpy(header, view.bytes, view.count), field);
    return found ? strtoll(found + strlen(field), NULL, 10) : 0;
}

// Where a CAF's chunks end, which is past the end of a file that was cut short in its audio.
static uint64_t caf_end(struct source *source, uint64_t start) {
    enum { FILE_HEADER_BYTES = 8, CHUNK_HEADER_BYTES = 12 };
    uint64_t at = start + FILE_HEADER_BYTES;
    bool is_past_audio = false;
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        if (is_past_audio && (at - start) % 2 && source_matches(source, at, "", 1))
            at++; // libsndfile pads the audio
        const struct view header = source_view(source, at, CHUNK_HEADER_BYTES);
        if (header.count < CHUNK_HEADER_BYTES)
            break;
        char name[5];
        printable_name(name, header.bytes);
        const uint64_t size = load_be(header.bytes + 4, 8), body = at + CHUNK_HEADER_BYTES;
        const bool fits = size <= source->size - body;
        if (is_past_audio && (!fits || memcmp(name, header.bytes, 4) != 0))
            break;
        if (!fits) // a size of all ones stands for the rest of the file
            return size == UINT64_MAX ? source->size : UINT64_MAX;
        is_past_audio |= strcmp(name, "data") == 0;
        at = body + size;
    }
    return at;
}

static uint64_t end_of_last_sample(SNDFILE *file, const struct sound_bytes *bytes) {
    const bool found = sf_seek(file, 0, SEEK_END) >= 0;
    const uint64_t end = bytes->start + (uint64_t)bytes->position;
    return found && sf_seek(file, 0, SEEK_SET) == 0 ? end : UINT64_MAX;
}

// The end of what the header counts, or UINT64_MAX if that is more than the file has. libsndfile
// reads what there is of such a file, and at most says so in its log.
static uint64_t counted_end(SNDFILE *file, const struct sound_bytes *bytes, const SF_INFO *info) {
    const int container = info->format & SF_FORMAT_TYPEMASK;
    // A CAF's tags go into the log as well, where they can crowd that out or pass for it.
    if (container == SF_FORMAT_CAF)
        return caf_end(bytes->source, bytes->start);
    char log[4096];
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    if (strstr(log, "(should be") || strstr(log, "truncated") ||
        (container == SF_FORMAT_NIST && sphere_length(bytes->source, bytes->start) > info->frames))
        return UINT64_MAX;
    // In the other containers, libsndfile reads to the end whatever the header counts.
    return container == SF_FORMAT_AU || container == SF_FORMAT_MAT4
               ? end_of_last_sample(file, bytes)
               : bytes->source->size;
}

static bool check_end(struct input *input, uint64_t end, struct failure *failure) {
    if (end > input->source.size)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short, or its header is damaged");
    if (!loose_tags_read(&input->tags, &input->source, &end, failure))
        return false;
    const struct view rest = source_view(&input->source, end, LOOKAHEAD_BYTES);
    if (rest.count == LOOKAHEAD_BYTES || (rest.count >= MIN_UNCOUNTED_BYTES && !view_is_zero(rest)))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the header is unfinished: the bytes from offset %" PRIu64
                    " on may be audio that it does not count; to rescue PCM, cut off the header "
                    "and use --force-raw-format",
                    end);
    if (rest.count) {
        input->report.facts.audio_left_behind = true;
        report_add_warning(&input->report, "unknown bytes after the audio are ignored");
    }
    return true;
}

static bool voc_has_more_blocks(struct source *source, uint64_t start) {
    enum { FILE_HEADER_BYTES = 26, BLOCK_HEADER_BYTES = 4, NEW_SOUND_BLOCK = 9 };
    enum { MAX_UNCOUNTED_BYTES = 9 }; // the closing byte, and 8 that SoX leaves out of the size
    uint64_t at = start + FILE_HEADER_BYTES;
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        const struct view header = source_view(source, at, BLOCK_HEADER_BYTES);
        if (header.count < BLOCK_HEADER_BYTES)
            break;
        at += BLOCK_HEADER_BYTES + load_le(header.bytes + 1, 3);
        // The size of a long block wraps.
        if (header.bytes[0] == NEW_SOUND_BLOCK)
            return (source->size - at) % (1 << 24) > MAX_UNCOUNTED_BYTES;
    }
    return false;
}

// libsndfile 1.2 opens each of these, and then gives wrong samples without an error.
static bool check_read_correctly(struct source *source, uint64_t start, const SF_INFO *info,
                                 struct failure *failure) {
    const int container = info->format & SF_FORMAT_TYPEMASK;
    const int coding = info->format & SF_FORMAT_SUBMASK;
    // It garbles uncompressed packets, as the last often is, and leaves channels in ALAC's order.
    if (coding == SF_FORMAT_ALAC_20 || coding == SF_FORMAT_ALAC_24 || coding == SF_FORMAT_ALAC_32 ||
        (coding == SF_FORMAT_ALAC_16 && info->channels > 2))
        return refuse_container(failure, "ALAC of more than 16 bits or 2 channels");
    // A last packet that is not full becomes silence.
    if (container == SF_FORMAT_SDS)
        return refuse_container(failure, "a MIDI sample dump");
    // It mixes up stereo channels, and takes what follows the audio for samples.
    if (container == SF_FORMAT_SVX)
        return refuse_container(failure, "Amiga IFF");
    // The headers of later blocks become samples.
    if (container == SF_FORMAT_VOC && voc_has_more_blocks(source, start))
        return refuse_container(failure, "a VOC file of several blocks");
    return true;
}

bool other_check(struct input *input, SNDFILE *file, const struct sound_bytes *bytes,
                 const SF_INFO *info, struct failure *failure) {
    return check_end(input, counted_end(file, bytes, info), failure) &&
           check_read_correctly(&input->source, bytes->start, info, failure);
}
