#include "container/flac_frames.h"

#include <stdlib.h>
#include <string.h>

#include "container/flac_damage.h"

enum { DISCARDED_BYTES = 2 << 20 }; // a read of samples that only the MD5 needs; it holds any frame

bool flac_is_hashed_to(const struct flac_audio *audio, uint64_t position) {
    return audio->md5.state.bytes == position * SAMPLE_BYTES(audio->input->facts.format);
}

static void hash(struct flac_audio *audio, uint64_t position, const uint8_t *pcm, size_t samples) {
    const struct input_facts *facts = &audio->input->facts;
    const size_t sample_bytes = SAMPLE_BYTES(facts->format);
    struct tap *tap = &audio->md5.tap;
    if (!audio->md5_is_shared && streaminfo_has_md5(&facts->flac.info) && samples &&
        flac_is_hashed_to(audio, position))
        tap->take(&tap, &(struct view){pcm, samples * sample_bytes}, 1);
}

bool flac_read_frames(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    struct frame_reader *frames = &audio->frames;
    const size_t sample_bytes = SAMPLE_BYTES(frames->chain.info.format);
    for (*got = 0; *got < samples;) {
        const uint64_t next = position + *got;
        size_t count = samples - *got;
        if (next >= audio->gap.start && next < audio->gap.end) {
            count = (size_t)LESSER(count, audio->gap.end - next);
            memset(pcm + *got * sample_bytes, 0, count * sample_bytes);
        } else if (audio->has_ended && next >= frames->cursor.position) {
            break;
        } else {
            audio->has_ended = false;
            if (!frame_reader_read(frames, next, count, pcm + *got * sample_bytes, &count,
                                   failure) ||
                (frames->obstacle && !flac_pass_obstacle(audio, next + count, failure)))
                return false;
        }
        *got += count;
    }
    hash(audio, position, pcm, *got);
    audio->reached = position + *got;
    return true;
}

bool flac_read_the_rest(struct flac_audio *audio, struct failure *failure) {
    const size_t sample_bytes = SAMPLE_BYTES(audio->input->facts.format);
    const size_t samples = DISCARDED_BYTES / sample_bytes;
    uint8_t first[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t got;
    audio->md5_is_shared = false;
    if (!flac_read_frames(audio, audio->reached, 1, first, &got, failure))
        return false;
    if (!got)
        return true;
    uint8_t *pcm = malloc(DISCARDED_BYTES);
    if (!pcm)
        return fail_out_of_memory(failure);
    bool ok = true;
    for (got = samples; ok && got == samples;)
        ok = flac_read_frames(audio, audio->reached, samples, pcm, &got, failure);
    free(pcm);
    return ok;
}

enum md5_verdict flac_judge_md5(struct flac_audio *audio) {
    const struct streaminfo *info = &audio->input->facts.flac.info;
    if (!streaminfo_has_md5(info) || audio->md5_is_shared ||
        !flac_is_hashed_to(audio, audio->frames.cursor.position))
        return MD5_IS_UNCHECKED;
    // A copy is finished, since a tap that is shared holds an output's MD5 too.
    struct md5_tap md5 = audio->md5;
    md5.tap.finish(&md5.tap, NULL);
    return memcmp(md5.digest, info->md5, MD5_BYTES) == 0 ? MD5_MATCHES : MD5_DIFFERS;
}
