#include "container/refusals.h"

#include <stdio.h>

#include "base/ascii.h"
#include "base/portable.h"
#include "container/input_limits.h"

bool refuse_unknown_kind(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "this is not a known kind of audio file");
}

bool refuse_early_end(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "the file is cut short: it ends before its audio");
}

bool refuse_short_format(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "the header is damaged: its format is incomplete");
}

bool refuse_too_many_parts(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d chunks and tags", MAX_CHUNKS);
}

bool refuse_float(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "FLAC cannot hold floating-point audio; to round it to 24 bits and clip what is "
                "over full scale: ffmpeg -i INPUT -c:a pcm_s24le -rf64 auto OUTPUT.wav");
}

bool refuse_lossy(struct failure *failure, const char *codec) {
    return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "the audio is not PCM but %s, and as FLAC it would only grow; to decode it "
                "anyway: ffmpeg -i INPUT -c:a pcm_s16le -rf64 auto OUTPUT.wav",
                codec);
}

bool refuse_container(struct failure *failure, const char *container) {
    return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "%s cannot be read; to convert the file, keeping up to 24 bits: ffmpeg -i INPUT "
                "OUTPUT.flac",
                container);
}

bool refuse_coding(struct failure *failure, const char *coding) {
    char subject[96];
    snprintf(subject, sizeof subject, "the coding '%s'", coding);
    return refuse_container(failure, subject);
}

bool refuse_apple_codec(const char *codec, struct failure *failure) {
    static const char *const lossy[] = {"ima4", "MAC3", "MAC6", "GSM ", "QDM2",
                                        "QDMC", "Qclp", "aac ", ".mp3", "opus"};
    if (ascii_equal_any_case(codec, "fl32") || ascii_equal_any_case(codec, "fl64"))
        return refuse_float(failure);
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        if (ascii_equal_any_case(codec, lossy[i]))
            return refuse_lossy(failure, codec);
    return refuse_coding(failure, codec);
}
