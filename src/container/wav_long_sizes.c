#include "container/wav_long_sizes.h"

#include "base/bytes.h"
#include "base/portable.h"
#include "container/input_limits.h"

bool long_sizes_load(struct long_sizes *sizes, const struct dialect *dialect, struct view body) {
    if (!wav_has_long_sizes(dialect) || body.count < 16)
        return false;
    sizes->outer = load_le(body.bytes, 8);
    sizes->audio = LESSER(load_le(body.bytes + 8, 8), HUGE_SIZE);
    return true;
}

void long_sizes_store(uint8_t body[LONG_SIZES_BYTES], struct long_sizes sizes, uint64_t samples) {
    uint8_t *out = store_le(body, sizes.outer, 8);
    out = store_le(out, sizes.audio, 8);
    out = store_le(out, samples, 8);
    store_le(out, 0, 4); // no other chunk needs a long size
}
