// Hashes callers' clips where they lie, one to a thread, converting them on the way. It needs no
// copy of the PCM, so a whole batch is in flight at once, beside the encoding.
#include "clip_value.cuh"
#include "pcm/md5_steps.h"
#include "warp.cuh"

enum { MD5_BLOCK_WORDS = 16, MD5_BLOCK_BYTES = 64 };

PORTABLE void md5_compress(uint32_t state[4], const uint32_t words[MD5_BLOCK_WORDS]) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    UNROLLED
    for (unsigned step = 0; step < MD5_STEPS; step++) {
        const uint32_t sum = a + words[md5_word(step)] + md5_sine(step) + MD5_MIX(step, b, c, d);
        a = d;
        d = c;
        c = b;
        b += __funnelshift_l(sum, sum, md5_shift(step));
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

PORTABLE void md5_aligned_blocks(uint32_t state[4], const uint4 *data, uint64_t blocks) {
    for (; blocks > 0; blocks--) {
        uint32_t words[MD5_BLOCK_WORDS];
        UNROLLED
        for (int i = 0; i < MD5_BLOCK_WORDS; i += 4) {
            const uint4 four = __ldg(data++);
            words[i] = four.x;
            words[i + 1] = four.y;
            words[i + 2] = four.z;
            words[i + 3] = four.w;
        }
        md5_compress(state, words);
    }
}

// A clip's canonical bytes, then MD5's padding: 0x80, and zeros without end.
struct md5_message {
    uint64_t sample;
    uint32_t channel;
    uint32_t held_bits;
    uint64_t held;
};

PORTABLE uint32_t md5_next_word(md5_message &message, const clip_layout &layout,
                                const clip_source &clip) {
    const uint32_t value_bits = 8 * VALUE_BYTES(layout.format);
    while (message.held_bits < 32) {
        int32_t value = message.sample == clip.samples && message.channel == 0 ? 0x80 : 0;
        if (message.sample < clip.samples)
            read_clip_value(layout, clip, message.sample, message.channel, &value);
        message.held |= (uint64_t)((uint32_t)value & ~0u >> (32 - value_bits)) << message.held_bits;
        message.held_bits += value_bits;
        if (++message.channel == layout.format.channels) {
            message.channel = 0;
            message.sample++;
        }
    }
    const uint32_t word = (uint32_t)message.held;
    message.held >>= 32;
    message.held_bits -= 32;
    return word;
}

KERNEL __launch_bounds__(HASH_THREADS) hash_clips(const hash_arguments arguments) {
    const uint32_t index = thread_index();
    if (index >= arguments.clip_count)
        return;
    const clip_layout layout = arguments.layout;
    device_clip *const entry = &arguments.clips[index];
    const clip_source clip = entry->source;
    const uint64_t bytes = clip.samples * SAMPLE_BYTES(layout.format);
    uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

    // The quick way stops at a multiple of 64 samples, which is also the end of a block.
    const bool is_quick = layout.is_canonical && (uintptr_t)clip.pcm % sizeof(uint4) == 0;
    md5_message message = {is_quick ? clip.samples - clip.samples % MD5_BLOCK_BYTES : 0, 0, 0, 0};
    const uint64_t quick_blocks = message.sample / MD5_BLOCK_BYTES * SAMPLE_BYTES(layout.format);
    md5_aligned_blocks(state, (const uint4 *)clip.pcm, quick_blocks);

    const uint64_t last_block = (bytes + sizeof bytes) / MD5_BLOCK_BYTES;
    for (uint64_t block = quick_blocks; block <= last_block; block++) {
        uint32_t words[MD5_BLOCK_WORDS];
        UNROLLED
        for (int i = 0; i < MD5_BLOCK_WORDS; i++)
            words[i] = md5_next_word(message, layout, clip);
        if (block == last_block) {
            words[14] = (uint32_t)(8 * bytes);
            words[15] = (uint32_t)(8 * bytes >> 32);
        }
        md5_compress(state, words);
    }
    UNROLLED
    for (int i = 0; i < 4; i++)
        entry->md5[i] = state[i];
}
