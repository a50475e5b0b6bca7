// What the engine's tests share.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/portable.h"
#include "check.h"
#include "flacuda.h"
#include "testdata/signals.h"

// The call must give that status, with those words in its message.
#define CHECK_FAILS(call, expected, words) check_status(call, expected, words, __FILE__, __LINE__)
#define CHECK_STATUS(call, expected) CHECK_FAILS(call, expected, "")
#define CHECK_OK(call) CHECK_STATUS(call, FLACUDA_OK)

static inline void check_status(flacuda_status status, flacuda_status expected, const char *words,
                                const char *file, int line) {
    const char *message = flacuda_error_message();
    CHECK_THAT(status == expected && strstr(message, words), "%s:%d gave %d (%s), not %d (%s)",
               file, line, status, message, expected, words);
}

// Defines what the linker's --wrap=name calls in place of a function, which is then real_name.
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name);                                       \
    type wrapped_##name parameters

static const struct audio_format CD = {44100, 2, 16};

flacuda_context *make_context(flacuda_backend backend, uint32_t threads);
flacuda_settings settings_at(int level);

// Generated audio, as interleaved 32-bit values. The caller frees `values`.
struct audio {
    flacuda_format format;
    int32_t *values;
    size_t samples;
};

struct audio make_audio(enum signal_kind kind, struct audio_format format, size_t samples,
                        uint64_t seed);

// A growing output. The caller frees `data`.
struct output {
    uint8_t *data;
    size_t bytes, capacity;
};

void output_put(struct output *output, uint64_t offset, const void *bytes, size_t count);
flacuda_sink output_sink(struct output *output);
bool same_bytes(struct output a, struct output b);

// An empty output with room for flacuda_encode_bound.
struct output output_for(const struct audio *audio, const flacuda_settings *settings,
                         const flacuda_metadata *metadata);
flacuda_status encode_into(flacuda_context *context, const struct audio *audio,
                           const flacuda_settings *settings, const flacuda_metadata *metadata,
                           struct output *output);
struct output encode(flacuda_context *context, const struct audio *audio,
                     const flacuda_settings *settings, const flacuda_metadata *metadata);

void check_decodes_to(struct output flac, const struct audio *audio);

// The body of the first metadata block of a type, or NULL. `frames` is where the blocks end.
struct found_block {
    const uint8_t *body, *frames;
    size_t bytes;
};

struct found_block find_block(struct output flac, unsigned type);
bool has_md5(struct output flac);
uint64_t stated_samples(struct output flac);
