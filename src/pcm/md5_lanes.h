// MD5's compression function (RFC 1321) on LANES streams at once. md5_many.c includes this once
// for each instruction set, having defined LANES, TARGET, FUNCTION, ZIP_LOW and ZIP_HIGH.

TARGET static void FUNCTION(const struct md5_input *inputs, unsigned count, size_t blocks) {
    typedef uint32_t vector __attribute__((vector_size(4 * LANES)));

    // Spare lanes repeat the first stream, and their results are dropped.
    const uint8_t *data[LANES];
    uint32_t state[4][LANES];
    for (unsigned lane = 0; lane < LANES; lane++) {
        const struct md5_input *input = &inputs[lane < count ? lane : 0];
        data[lane] = input->data;
        for (int i = 0; i < 4; i++)
            state[i][lane] = input->state->sums[i];
    }
    vector sums[4];
    memcpy(sums, state, sizeof sums);

    for (size_t offset = 0; offset < blocks * MD5_BLOCK_BYTES; offset += MD5_BLOCK_BYTES) {
        // Zipping a square's two halves log2(LANES) times transposes it.
        vector words[16];
        FULLY_UNROLLED
        for (size_t first = 0; first < 16; first += LANES) {
            vector *square = &words[first];
            FULLY_UNROLLED
            for (unsigned lane = 0; lane < LANES; lane++) {
                memcpy(&square[lane], data[lane] + offset + 4 * first, sizeof(vector));
                if (first == 0)
                    __builtin_prefetch(data[lane] + offset + PREFETCH_BYTES);
            }
            FULLY_UNROLLED
            for (int pass = 0; pass < __builtin_ctz(LANES); pass++) {
                vector zipped[LANES];
                FULLY_UNROLLED
                for (size_t i = 0; i < LANES / 2; i++) {
                    zipped[2 * i] = SHUFFLE(square[i], square[i + LANES / 2], ZIP_LOW);
                    zipped[2 * i + 1] = SHUFFLE(square[i], square[i + LANES / 2], ZIP_HIGH);
                }
                FULLY_UNROLLED
                for (size_t i = 0; i < LANES; i++)
                    square[i] = zipped[i];
            }
        }

        vector a = sums[0], b = sums[1], c = sums[2], d = sums[3];
        FULLY_UNROLLED
        for (unsigned step = 0; step < MD5_STEPS; step++) {
            // Only `b` is fresh from the last step, so all that can be done without it is.
            vector sum = a + words[md5_word(step)] + md5_sine(step);
            SETTLE(sum);
            sum += MD5_MIX(step, b, c, d);
            a = d;
            d = c;
            c = b;
            b += sum << md5_shift(step) | sum >> (32 - md5_shift(step));
        }
        sums[0] += a;
        sums[1] += b;
        sums[2] += c;
        sums[3] += d;
    }

    memcpy(state, sums, sizeof state);
    for (unsigned lane = 0; lane < count; lane++)
        for (int i = 0; i < 4; i++)
            inputs[lane].state->sums[i] = state[i][lane];
}

#undef LANES
#undef TARGET
#undef FUNCTION
#undef ZIP_LOW
#undef ZIP_HIGH
