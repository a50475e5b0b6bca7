#include "container/wav_writer.h"

#include "base/bytes.h"
#include "container/wav_format.h"
#include "container/wav_long_sizes.h"

// Wave64's names. The other dialects take the first four bytes.
static const char FORMAT_NAME[] = "fmt \xF3\xAC\xD3\x11\x8C\xD1\x00\xC0\x4F\x8E\xDB\x8A";
static const char AUDIO_NAME[] = "data\xF3\xAC\xD3\x11\x8C\xD1\x00\xC0\x4F\x8E\xDB\x8A";

// A plain format chunk stands for 8 or 16 bits, on the usual speakers of mono or stereo.
static struct wav_mask choose_mask(const struct pcm_outline *outline) {
    const struct audio_format format = outline->format;
    const uint32_t mask =
        outline->names_speakers ? speakers_from_mask(format.channels, outline->mask).mask : 0;
    const bool is_plain =
        format.channels <= 2 && (format.bits == 8 || format.bits == 16) &&
        (!mask || mask == implied_channel_mask(1) || mask == implied_channel_mask(2));
    return (struct wav_mask){.is_stated =
                                 outline->container == FLACUDA_CONTAINER_EXTENSIBLE_WAV ||
                                 (outline->container != FLACUDA_CONTAINER_LEGACY_WAV && !is_plain),
                             .bits = mask};
}

// Returns the size of the outer chunk.
static uint64_t lay_out(struct envelope *envelope, const struct pcm_outline *outline,
                        enum wav_variant variant, uint64_t samples) {
    const struct dialect *dialect = &wav_dialects[variant];
    const bool is_known = samples != FLACUDA_UNKNOWN_LENGTH;
    const uint64_t count = is_known ? samples : 0, bytes = count * SAMPLE_BYTES(outline->format);
    uint8_t format[WAV_FORMAT_MAX_BYTES];
    const size_t format_bytes = wav_format_store(format, outline->format, choose_mask(outline));

    uint8_t *out = envelope_first_chunk(envelope, dialect), *long_sizes = NULL;
    if (variant == RF64) {
        long_sizes = chunk_store_header(out, dialect, "ds64", LONG_SIZES_BYTES);
        out = long_sizes + LONG_SIZES_BYTES;
    }
    out = chunk_store_header(out, dialect, FORMAT_NAME, format_bytes);
    out = store_bytes(out, format, format_bytes);
    out = chunk_store_header(out, dialect, AUDIO_NAME, long_sizes ? UINT32_MAX : bytes);
    const uint64_t size =
        envelope_seal(envelope, dialect, out, is_known ? bytes : FLACUDA_UNKNOWN_LENGTH);
    if (long_sizes) {
        chunk_store_header(envelope->room, dialect, dialect->magic, UINT32_MAX);
        long_sizes_store(long_sizes, (struct long_sizes){size, bytes}, count);
    }
    return size;
}

void wav_make_envelope(struct envelope *envelope, const struct pcm_outline *outline,
                       uint64_t samples) {
    const uint32_t width = VALUE_BYTES(outline->format);
    envelope->layout = (struct value_layout){.coding = width == 1 ? PCM_UNSIGNED : PCM_SIGNED,
                                             .width = width,
                                             .bits = outline->format.bits};
    if (outline->container == FLACUDA_CONTAINER_WAVE64)
        lay_out(envelope, outline, WAVE64, samples);
    else if (outline->container == FLACUDA_CONTAINER_RF64 ||
             lay_out(envelope, outline, RIFF, samples) > UINT32_MAX)
        lay_out(envelope, outline, RF64, samples);
}
