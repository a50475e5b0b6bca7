#include "api/request.h"

#include "base/caller.h"
#include "pcm/arrays.h"

bool request_import_settings(struct request *request, const flacuda_decode_settings *settings,
                             struct failure *failure) {
    flacuda_decode_settings ours = {0};
    if (!caller_import(&ours, sizeof ours, settings, "flacuda_decode_settings", failure))
        return false;
    request->layout.is_mixed = ours.mono != 0;
    request->input = (struct input_options){.trust_frames = ours.trust_frames,
                                            .trust_chunk_sizes = ours.trust_chunk_sizes,
                                            .needs_length = true};
    return caller_check_unset(ours.reserved, "flacuda_decode_settings", failure);
}

bool request_import(struct request *request, const flacuda_format *format,
                    const flacuda_decode_settings *settings, struct failure *failure) {
    struct pcm_layout theirs;
    if (!pcm_layout_import_type(&theirs, format, failure) ||
        !request_import_settings(request, settings, failure))
        return false;
    if (theirs.format.channels > FLAC_MAX_CHANNELS)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "FLAC holds no more than %d channels",
                    FLAC_MAX_CHANNELS);
    struct clip_layout *layout = &request->layout;
    request->format = theirs.format;
    layout->format.channels = layout->is_mixed ? 1 : theirs.format.channels;
    layout->value_bytes = theirs.value_bytes;
    layout->is_float = theirs.is_float;
    layout->is_planar = theirs.planar && !layout->is_mixed;
    return true;
}

static bool check_fact(uint32_t found, uint32_t wanted, const char *name, const char *unit,
                       struct failure *failure) {
    return !wanted || found == wanted ||
           fail(failure, FLACUDA_ERROR_FORMAT, "the %s is %u%s, not %u", name, found, unit, wanted);
}

bool request_admit(const struct request *request, struct audio_format format,
                   struct clip_layout *layout, struct failure *failure) {
    const struct audio_format wanted = request->format;
    if (!check_fact(format.sample_rate, wanted.sample_rate, "sample rate", " Hz", failure) ||
        !check_fact(format.bits, wanted.bits, "depth", " bits", failure))
        return false;
    *layout = request->layout;
    if (format.bits > 8 * layout->value_bytes)
        return fail(failure, FLACUDA_ERROR_FORMAT,
                    "the depth is %u bits, but the sample type has only %u", format.bits,
                    8 * layout->value_bytes);
    if (!check_fact(format.channels, wanted.channels, "number of channels", "", failure))
        return false;
    layout->format = format;
    layout->is_canonical = !layout->is_float && layout->value_bytes == VALUE_BYTES(format) &&
                           clip_sample_step(layout) == SAMPLE_BYTES(format);
    return true;
}
