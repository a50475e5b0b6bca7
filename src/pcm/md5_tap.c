#include "pcm/md5_tap.h"

static_assert((int)MAX_TAPS_AT_ONCE == (int)MD5_MAX_LANES, "the engine fills every lane");

static void take(struct tap *const *taps, const struct view *pcm, unsigned count) {
    struct md5_input inputs[MD5_MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        struct md5_tap *md5 = (struct md5_tap *)taps[i];
        inputs[i] = (struct md5_input){&md5->state, pcm[i].bytes, pcm[i].count};
    }
    md5_update_many(best_isa(), inputs, count);
}

static bool finish(struct tap *tap, struct failure *failure) {
    (void)failure;
    struct md5_tap *md5 = (struct md5_tap *)tap;
    md5_digest(&md5->state, md5->digest);
    return true;
}

struct tap *md5_tap_init(struct md5_tap *md5) {
    *md5 = (struct md5_tap){.tap = {.take = take, .finish = finish}, .state = md5_start()};
    return &md5->tap;
}
