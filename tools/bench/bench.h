// flacuda-bench times the library from memory to memory.
#pragma once

#include <flacuda.h>
#include <stdbool.h>
#include <stdnoreturn.h>

#include "../flacuda/text.h"

// Interleaved PCM, in as few bytes as hold the depth.
struct audio {
    flacuda_format format;
    uint8_t *pcm;
    size_t samples, sample_bytes;
};

struct request {
    flacuda_context_options context;
    flacuda_settings settings;
    flacuda_format format; // of raw or generated audio
    const char *path;      // NULL: generate the audio
    bool raw;
    size_t megabytes, clips, runs;
};

// Prints one line, and exits.
noreturn void die(int status, const char *format, ...) PRINTF_LIKE(2);

// These end the program with a message if they fail.

// The file or the generated music, looped or cut to the requested size.
struct audio audio_load(const struct request *request);
void measure(const struct request *request, const struct audio *audio);
void *allocate(size_t count, size_t bytes);
