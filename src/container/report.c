#include "container/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "format/stream_header.h"

void report_left_behind(struct report *report, const char *format, ...) {
    static const char more[] = ", and more";
    if (report->misses_nothing)
        return;
    char item[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);

    report->facts.metadata_left_behind = true;
    char *list = report->left_behind;
    if (!list) {
        struct warnings *warnings = &report->facts.warnings;
        report->left_behind =
            warnings->texts[warnings_add(warnings, "metadata is left behind: %s", item)];
    } else if (!strstr(list, item) && !strstr(list, more)) {
        const size_t used = strlen(list), room = WARNING_BYTES - used;
        if (strlen(item) + 2 + sizeof more <= room)
            snprintf(list + used, room, ", %s", item);
        else
            snprintf(list + used, room, "%s", more);
    }
}

bool report_metadata_bytes(struct report *report, uint64_t bytes, struct failure *failure) {
    const int limit = report->facts.is_flac ? STREAM_HEADER_MAX_BYTES : MAX_METADATA_BYTES;
    if (bytes > limit - report->metadata_bytes)
        return fail(failure, FLACUDA_ERROR_INPUT, "the metadata is over the limit of %d MiB",
                    limit >> 20);
    report->metadata_bytes += bytes;
    return true;
}

static bool refuse_channels(struct audio_format format, struct failure *failure) {
    static const char *const codecs[] = {"u8", "s16le", "s24le", "s32le"};
    return fail(
        failure, FLACUDA_ERROR_UNSUPPORTED,
        "there are %u channels and FLAC holds %d; to split them: for c in $(seq 0 %u); do "
        "ffmpeg -i INPUT -af \"pan=mono|c0=c$c\" -c:a pcm_%s -rf64 auto channel$c.wav; done",
        format.channels, FLAC_MAX_CHANNELS, format.channels - 1, codecs[VALUE_BYTES(format) - 1]);
}

bool report_format(struct report *report, struct audio_format format, struct failure *failure) {
    if (!format.channels || !format.sample_rate || !format.bits)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the header is damaged: it gives %u channels of %u bits at %u Hz",
                    format.channels, format.bits, format.sample_rate);
    if (format.channels > FLAC_MAX_CHANNELS && format.bits <= FLAC_MAX_BITS)
        return refuse_channels(format, failure);
    if (!format_check(format, failure))
        return false;
    report->facts.format = format;
    return true;
}

bool report_length(struct report *report, uint64_t samples, struct failure *failure) {
    if (samples > FLAC_MAX_SAMPLES)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "there are %" PRIu64 " samples and FLAC holds fewer than 2^36", samples);
    report->facts.samples = samples;
    return true;
}

bool refuse_unknown_kind(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "this is not a known kind of audio file");
}

bool refuse_early_end(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "the file is cut short: it ends before its audio");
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

void printable_name(char name[5], const void *bytes) {
    memcpy(name, bytes, 4);
    name[4] = '\0';
    for (size_t i = 0; i < 4; i++)
        if (name[i] < ' ' || name[i] > '~')
            name[i] = '?';
}
