// Encodes a small job on the GPU, and lets a test change what it left there and check it again.
// Link with --wrap=gpu_launch.
#pragma once

#include "caller.h"
#include "encode/model/pass.h"

enum { MEMORY_BYTES = 1 << 17, MAX_FRAMES = 16, NO_HINT = -1 };

struct rig {
    struct pass pass; // its host memory has the same addresses on the device
    struct segment segment;
    struct frame_entry frames[MAX_FRAMES];
    uint8_t flac[MEMORY_BYTES]; // as the encoder wrote it
    size_t flac_bytes;
};
extern struct rig rig;

// Exits as skipped if there is no GPU.
void rig_open(void);
void rig_close(void);

// Hints that the encoder does not write are NO_HINT.
void rig_encode(struct audio_format format, const flacuda_settings *settings, const uint8_t *pcm,
                uint32_t samples, bool on_device);
size_t hint_count(const struct pass *pass);

// These reach device memory. The caller frees the copy.
void poke(const void *address, const void *from, size_t bytes);
void *copy_of(const void *address, size_t bytes);

// The host's half of the check, and both halves. What passes must be sound to libFLAC too.
bool is_accepted(void);
bool passes_check(void);
