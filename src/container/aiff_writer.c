#include "container/aiff_writer.h"

#include "base/bytes.h"
#include "container/aiff_dialects.h"
#include "container/aiff_format.h"
#include "container/apple_layout.h"

static uint8_t *store_format(uint8_t *out, const struct dialect *dialect,
                             const struct pcm_outline *outline, uint64_t samples) {
    enum { CODEC_BYTES = 6 }; // its code, and a name that is empty and padded
    const size_t codec_bytes = dialect == &aiff_dialects[AIFC] ? CODEC_BYTES : 0;
    const char *codec = outline->container == FLACUDA_CONTAINER_AIFC_SOWT ? "sowt\0" : "NONE\0";
    out = chunk_store_header(out, dialect, "COMM", AIFF_FORMAT_BYTES + codec_bytes);
    out = aiff_format_store(out, outline->format, samples);
    return store_bytes(out, codec, codec_bytes);
}

static uint8_t *store_speakers(uint8_t *out, const struct dialect *dialect,
                               const struct pcm_outline *outline) {
    const uint32_t channels = outline->format.channels;
    const uint32_t mask = speakers_from_mask(channels, outline->mask).mask;
    if (!outline->names_speakers || mask == implied_channel_mask(channels) ||
        !speakers_mask_fits(channels, mask))
        return out;
    out = chunk_store_header(out, dialect, "CHAN", APPLE_LAYOUT_HEADER_BYTES);
    return apple_layout_store(out, channels, mask);
}

bool aiff_make_envelope(struct envelope *envelope, const struct pcm_outline *outline,
                        uint64_t samples, struct failure *failure) {
    const struct dialect *dialect =
        &aiff_dialects[outline->container == FLACUDA_CONTAINER_AIFF ? AIFF : AIFC];
    const bool is_known = samples != FLACUDA_UNKNOWN_LENGTH;
    const uint64_t count = is_known ? samples : 0, bytes = count * SAMPLE_BYTES(outline->format);
    envelope->layout =
        (struct value_layout){.width = VALUE_BYTES(outline->format),
                              .bits = outline->format.bits,
                              .big_endian = outline->container != FLACUDA_CONTAINER_AIFC_SOWT};
    uint8_t *out = store_format(envelope_first_chunk(envelope, dialect), dialect, outline, count);
    out = store_speakers(out, dialect, outline);
    out = chunk_store_header(out, dialect, "SSND", AIFF_AUDIO_PREFIX_BYTES + bytes);
    out = store_be(out, 0, AIFF_AUDIO_PREFIX_BYTES);
    return envelope_seal(envelope, dialect, out, is_known ? bytes : FLACUDA_UNKNOWN_LENGTH) <=
               UINT32_MAX ||
           fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "an AIFF file cannot hold more than 4 GiB; decode to WAV or Wave64");
}
