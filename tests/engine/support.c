#include "support.h"

#include "base/bytes.h"
#include "decode.h"
#include "format/metadata.h"

flacuda_context *make_context(flacuda_backend backend, uint32_t threads) {
    const flacuda_context_options options = {
        .size = sizeof options, .backend = backend, .threads = threads};
    flacuda_context *context;
    CHECK_OK(flacuda_context_create(&options, &context));
    return context;
}

flacuda_settings settings_at(int level) {
    flacuda_settings settings;
    flacuda_settings_init(&settings, sizeof settings);
    settings.level = level;
    return settings;
}

struct audio make_audio(enum signal_kind kind, struct audio_format format, size_t samples,
                        uint64_t seed) {
    return (struct audio){
        .format = {.size = sizeof(flacuda_format),
                   .sample_rate = format.sample_rate,
                   .channels = format.channels,
                   .bits_per_sample = format.bits,
                   .sample_type = FLACUDA_SAMPLE_INT32},
        .values = signal_values(kind, format, samples, seed),
        .samples = samples,
    };
}

void output_put(struct output *output, uint64_t offset, const void *bytes, size_t count) {
    if (offset + count > output->capacity) {
        output->capacity = 2 * (offset + count);
        uint8_t *grown = realloc(output->data, output->capacity);
        CHECK(grown);
        output->data = grown;
    }
    memcpy(output->data + offset, bytes, count);
    output->bytes = GREATER(output->bytes, offset + count);
}

static int append(void *user, const void *bytes, size_t count) {
    struct output *output = user;
    output_put(output, output->bytes, bytes, count);
    return 0;
}

static int rewrite(void *user, uint64_t offset, const void *bytes, size_t count) {
    struct output *output = user;
    CHECK(offset + count <= output->bytes);
    output_put(output, offset, bytes, count);
    return 0;
}

flacuda_sink output_sink(struct output *output) {
    return (flacuda_sink){sizeof(flacuda_sink), output, append, rewrite};
}

bool same_bytes(struct output a, struct output b) {
    return a.bytes == b.bytes && memcmp(a.data, b.data, a.bytes) == 0;
}

struct output output_for(const struct audio *audio, const flacuda_settings *settings,
                         const flacuda_metadata *metadata) {
    size_t bound;
    CHECK_OK(flacuda_encode_bound(&audio->format, settings, metadata, audio->samples, &bound));
    const struct output output = {.data = malloc(bound), .capacity = bound};
    CHECK(output.data);
    return output;
}

flacuda_status encode_into(flacuda_context *context, const struct audio *audio,
                           const flacuda_settings *settings, const flacuda_metadata *metadata,
                           struct output *output) {
    return flacuda_encode_buffer(context, &audio->format, settings, metadata, audio->values,
                                 audio->samples, output->data, output->capacity, &output->bytes);
}

struct output encode(flacuda_context *context, const struct audio *audio,
                     const flacuda_settings *settings, const flacuda_metadata *metadata) {
    struct output output = output_for(audio, settings, metadata);
    CHECK_OK(encode_into(context, audio, settings, metadata, &output));
    return output;
}

void check_decodes_to(struct output flac, const struct audio *audio) {
    const struct decoded decoded = decode_flac(flac.data, flac.bytes);
    CHECK(decoded.format.sample_rate == audio->format.sample_rate);
    CHECK(decoded.format.channels == audio->format.channels);
    CHECK(decoded.format.bits == audio->format.bits_per_sample);
    CHECK(decoded.samples == audio->samples);
    const size_t bytes = audio->samples * audio->format.channels * sizeof *audio->values;
    CHECK(bytes == 0 || memcmp(decoded.values, audio->values, bytes) == 0);
    free(decoded.values);
}

struct found_block find_block(struct output flac, unsigned type) {
    struct found_block found = {.frames = flac.data + 4};
    for (bool last = false; !last;) {
        const uint8_t *header = found.frames;
        const size_t bytes = load_be(header + 1, 3);
        if (!found.body && (header[0] & 0x7fu) == type) {
            found.body = header + 4;
            found.bytes = bytes;
        }
        last = header[0] & 0x80;
        found.frames += 4 + bytes;
        CHECK(found.frames <= flac.data + flac.bytes);
    }
    return found;
}

static const uint8_t *streaminfo(struct output flac) {
    const uint8_t *body = find_block(flac, BLOCK_STREAMINFO).body;
    CHECK(body);
    return body;
}

bool has_md5(struct output flac) {
    return load_be(streaminfo(flac) + 18, 8) || load_be(streaminfo(flac) + 26, 8);
}

uint64_t stated_samples(struct output flac) {
    return load_be(streaminfo(flac) + 10, 8) & FLAC_MAX_SAMPLES;
}
