#include "container/signature.h"

#include <string.h>

#include "base/portable.h"
#include "container/refusals.h"
#include "format/frame_header.h"

#define PATTERN(literal) .pattern = literal, .length = sizeof(literal) - 1

const struct signature signatures[] = {
    {"WAV", PATTERN("RIFF????WAVE"), .is_distinct = true},
    {"WAV", PATTERN("RIFX????WAVE"), .is_distinct = true},
    {"RF64", PATTERN("RF64????WAVE"), .is_distinct = true},
    {"BW64", PATTERN("BW64????WAVE"), .is_distinct = true},
    {"Wave64", PATTERN("riff\x2E\x91\xCF\x11\xA5\xD6"), .is_distinct = true},
    {"AIFF", PATTERN("FORM????AIFF"), .is_distinct = true},
    {"AIFF-C", PATTERN("FORM????AIFC"), .is_distinct = true},
    {"CAF", PATTERN("caff\0\1\0\0desc"), .is_distinct = true},
    {"FLAC", PATTERN("fLaC?\0\0\x22"), .is_distinct = true},
    {"AU", PATTERN(".snd\0\0??????\0\0\0#\0?+?\0\0\0#"), .is_distinct = true},
    {"AU", PATTERN("dns.??\0\0????#\0\0\0?+?\0#\0\0\0"), .is_distinct = true},
    {"NIST SPHERE", PATTERN("NIST_1A\n"), .is_distinct = true},
    {"VOC", PATTERN("Creative Voice File\x1A"), .is_distinct = true},
    {"MAT5", PATTERN("MATLAB 5.0"), .is_distinct = true},
    {"WVE", PATTERN("ALawSoundFile"), .is_distinct = true},
    {"XI", PATTERN("Extended Instrument:"), .is_distinct = true},
    {"MAT4", PATTERN("\0\0??????????????????samplerate"), .anchor = 20},
    {"AVR", PATTERN("2BIT??????????\0#")},
    {"PVF", PATTERN("PVF1\n+ +")},
    {"PAF", PATTERN(" paf\0\0\0\0\0\0\0?\0?+?")},
    {"PAF", PATTERN("fap \0\0\0\0?\0\0\0?+?\0")},
    {"IRCAM", PATTERN("d\xA3\1\0??++#\0\0\0#\0?\0")},
    {"IRCAM", PATTERN("d\xA3\2\0++??\0\0\0#\0?\0#")},
    {"IRCAM", PATTERN("d\xA3\3\0??++#\0\0\0#\0?\0")},
    {"IRCAM", PATTERN("d\xA3\4\0++??\0\0\0#\0?\0#")},
    {"Ogg", PATTERN("OggS\0\2\0\0\0\0\0\0\0\0????\0\0\0\0????\1+"), .is_distinct = true},
    {"Ogg", PATTERN("OggS")},

    {"MP4", PATTERN("????ftyp"), KIND_NOT_READ},
    {"Matroska", PATTERN("\x1A\x45\xDF\xA3"), KIND_NOT_READ},
    {"AVI", PATTERN("RIFF????AVI "), KIND_NOT_READ},
    {"Windows Media", PATTERN("\x30\x26\xB2\x75"), KIND_NOT_READ},
    {"WavPack", PATTERN("wvpk"), KIND_NOT_READ},
    {"TTA", PATTERN("TTA1"), KIND_NOT_READ},
    {"TAK", PATTERN("tBaK"), KIND_NOT_READ},
    {"Monkey's Audio", PATTERN("MAC "), KIND_NOT_READ},
    {"Shorten", PATTERN("ajkg"), KIND_NOT_READ},
    {"DSD", PATTERN("DSD "), KIND_NOT_READ},
    {"DSD", PATTERN("FRM8"), KIND_NOT_READ},
    // libsndfile 1.2 opens these, and then gives wrong samples without an error.
    {"a MIDI sample dump", PATTERN("\xF0\x7E?\1"), KIND_NOT_READ},
    {"Amiga IFF", PATTERN("FORM????8SVX"), KIND_NOT_READ},
    {"Amiga IFF", PATTERN("FORM????16SV"), KIND_NOT_READ},

    {"Musepack", PATTERN("MPCK"), KIND_LOSSY},
    {"AMR", PATTERN("?!AMR"), KIND_LOSSY},

    {"UTF-16 text", PATTERN("\xFF\xFE"), KIND_NOT_AUDIO},
    {"UTF-16 text", PATTERN("\xFE\xFF"), KIND_NOT_AUDIO},
    {"UTF-8 text", PATTERN("\xEF\xBB\xBF"), KIND_NOT_AUDIO},
    {"a MIDI score", PATTERN("MThd"), KIND_NOT_AUDIO},
};
const size_t signature_count = COUNT_OF(signatures);

enum { LONGEST_PATTERN = 32 };

static bool byte_matches(char pattern, uint8_t byte) {
    switch (pattern) {
    case '?':
        return true;
    case '+':
        return byte;
    case '#':
        return byte && byte < 32;
    default:
        return byte == (uint8_t)pattern;
    }
}

const struct signature *signature_at(struct source *source, uint64_t offset) {
    const struct view view = source_view(source, offset, LONGEST_PATTERN);
    for (const struct signature *signature = signatures; signature < signatures + signature_count;
         signature++) {
        size_t matched = 0;
        while (matched < LESSER(view.count, signature->length) &&
               byte_matches(signature->pattern[matched], view.bytes[matched]))
            matched++;
        if (matched == signature->length)
            return signature;
    }
    return NULL;
}

bool signature_marks_a_join(const struct signature *signature, const struct signature *own) {
    return signature->is_distinct || (own && strcmp(signature->name, own->name) == 0);
}

const struct signature *signature_of_join(struct source *source, uint64_t offset,
                                          const struct signature *own) {
    const struct signature *signature = signature_at(source, offset);
    return signature && signature_marks_a_join(signature, own) ? signature : NULL;
}

// The size of the MPEG audio frame, of layer 2 or 3, that has this header; or 0.
static size_t mpeg_frame_bytes(const uint8_t *header) {
    static const uint16_t kilobits[][16] = {
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},  // MPEG-1 layer 3
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}, // MPEG-1 layer 2
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},      // later versions
    };
    static const uint32_t rates[] = {44100, 48000, 32000, 0};
    const uint32_t version = header[1] >> 3 & 3, layer = 4 - (header[1] >> 1 & 3);
    const uint32_t rate = rates[header[2] >> 2 & 3] >> (version == 3 ? 0 : version == 2 ? 1 : 2);
    if (header[1] < 0xE0 || !rate || (layer != 2 && layer != 3))
        return 0;
    const uint32_t bits = 1000U * kilobits[version == 3 ? 3 - layer : 2][header[2] >> 4];
    const uint32_t samples = version != 3 && layer == 3 ? 576 : 1152;
    return bits ? samples / 8 * bits / rate + (header[2] >> 1 & 1) : 0;
}

// Frames of FLAC, MPEG and AAC begin with little more than a row of set bits, as quiet raw PCM does
// too. So a frame counts only if its checksum is right, or if another like it follows.
static bool check_not_bare_frames(struct source *source, uint64_t start, struct failure *failure) {
    enum { LONGEST_LOSSY_FRAME = 8192 };
    if (!source_matches(source, start, "\xFF", 1))
        return true;
    const struct view view = source_view(source, start, LONGEST_LOSSY_FRAME + 2);
    if (frame_read_header(view.bytes, view.count, &(struct frame_header){0}))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "these are bare FLAC frames, with no header in front; to give them one: "
                    "ffmpeg -f flac -i INPUT OUTPUT.flac");
    const uint8_t *header = view.bytes;
    if (view.count < 6)
        return true;
    const bool is_aac = (header[1] & 0xF6) == 0xF0;
    const size_t next = is_aac ? (size_t)(header[3] & 3) << 11 | header[4] << 3 | header[5] >> 5
                               : mpeg_frame_bytes(header);
    return next < 8 || next + 2 > view.count || memcmp(header, header + next, 2) != 0 ||
           refuse_lossy(failure, is_aac ? "AAC" : "MPEG");
}

bool signature_check_readable(struct source *source, uint64_t start, struct failure *failure) {
    const struct signature *signature = signature_at(source, start);
    if (!signature)
        return check_not_bare_frames(source, start, failure);
    switch (signature->kind) {
    case KIND_NOT_READ:
        return refuse_container(failure, signature->name);
    case KIND_LOSSY:
        return refuse_lossy(failure, signature->name);
    case KIND_NOT_AUDIO:
        return fail(failure, FLACUDA_ERROR_INPUT, "this is not audio: it begins as %s does",
                    signature->name);
    default:
        return true;
    }
}
