// Whole streams, sound and mutated, go through the engine on both back ends. They get the same
// verdicts, and a salvage keeps every sample outside the damage that it reports.
// Usage: test_stream_verdicts [MUTATED STREAMS]
#include <unistd.h>

#include "engine/support.h"
#include "frame_writer.h"

enum { FILES_AT_ONCE = 24, DEFAULT_MUTANTS = 48, NAME_BYTES = 16, MAX_RANGES = 8 };

struct verdict {
    flacuda_outcome outcome;
    flacuda_health health;
    char message[512];
    flacuda_damage damage[MAX_RANGES];
    size_t damage_count;
};

static int keep_verdict(void *user, const flacuda_file_result *result) {
    struct verdict *verdict = (struct verdict *)user + result->index;
    memset(verdict, 0, sizeof *verdict);
    verdict->outcome = result->outcome;
    verdict->health = result->health;
    snprintf(verdict->message, sizeof verdict->message, "%s", result->message);
    CHECK(result->damage_count <= MAX_RANGES);
    for (; verdict->damage_count < result->damage_count; verdict->damage_count++)
        verdict->damage[verdict->damage_count] = result->damage[verdict->damage_count];
    return 0;
}

// Changes the frames, and returns the stream's new size.
static size_t mutate(const struct written_stream *stream, uint64_t *dice) {
    const uint32_t end = (uint32_t)stream->flac_bytes;
    const uint32_t at = dice_between(dice, stream->frames[0].offset, end - 1);
    const uint32_t run = dice_between(dice, 1, LESSER(end - at, 300));
    switch (dice_between(dice, 0, 3)) {
    case 0:
        return at;
    case 1:
        memmove(stream->flac + at, stream->flac + at + run, end - at - run);
        return end - run;
    case 2:
        for (uint32_t i = 0; i < run; i++)
            stream->flac[at + i] = (uint8_t)dice_between(dice, 0, 255);
        return end;
    default:
        stream->flac[at] ^= 1 << dice_between(dice, 0, 7);
        return end;
    }
}

static void store(const char *name, const uint8_t *bytes, size_t count) {
    FILE *file = fopen(name, "wb");
    CHECK(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

static bool is_lost(const struct verdict *verdict, uint64_t sample) {
    for (size_t i = 0; i < verdict->damage_count; i++)
        if (sample >= verdict->damage[i].start && sample < verdict->damage[i].end)
            return true;
    return false;
}

// A raw file has each value at the top of its bytes.
static bool holds_stream(const char *name, const struct written_stream *stream,
                         const struct verdict *verdict) {
    const struct audio_format format = stream->recipe.format;
    const size_t width = VALUE_BYTES(format);
    uint8_t *raw = malloc(stream->pcm_bytes + 1);
    FILE *file = fopen(name, "rb");
    bool holds = file && fread(raw, 1, stream->pcm_bytes + 1, file) == stream->pcm_bytes;
    for (size_t at = 0; holds && at < stream->pcm_bytes; at += width) {
        uint32_t value = 0;
        if (!is_lost(verdict, at / SAMPLE_BYTES(format)))
            memcpy(&value, stream->pcm + at, width);
        value <<= 8 * width - format.bits;
        holds = memcmp(&value, raw + at, width) == 0;
    }
    CHECK(file && fclose(file) == 0 && unlink(name) == 0);
    free(raw);
    return holds;
}

// Returns how many of the streams were found faulty.
static unsigned decode_on_both(flacuda_context *const contexts[2], uint64_t first_seed,
                               bool mutates) {
    struct written_stream streams[FILES_AT_ONCE];
    char names[FILES_AT_ONCE][2][NAME_BYTES];
    flacuda_file files[FILES_AT_ONCE];
    struct verdict verdicts[2][FILES_AT_ONCE];
    for (unsigned i = 0; i < FILES_AT_ONCE; i++) {
        uint64_t dice = first_seed + i;
        streams[i] = write_stream((struct stream_recipe){.seed = dice});
        snprintf(names[i][0], NAME_BYTES, "%u.flac", i);
        snprintf(names[i][1], NAME_BYTES, "%u.raw", i);
        files[i] = (flacuda_file){sizeof files[i], names[i][0], names[i][1]};
        store(names[i][0], streams[i].flac,
              mutates ? mutate(&streams[i], &dice) : streams[i].flac_bytes);
    }
    for (unsigned side = 0; side < 2; side++) {
        const flacuda_file_options options = {.size = sizeof options,
                                              .flags = FLACUDA_SALVAGE,
                                              .container = FLACUDA_CONTAINER_RAW,
                                              .user = verdicts[side],
                                              .on_result = keep_verdict};
        const flacuda_status status =
            flacuda_decode_files(contexts[side], &options, files, FILES_AT_ONCE);
        CHECK_STATUS(status, mutates ? FLACUDA_ERROR_INPUT : FLACUDA_OK);
        for (unsigned i = 0; i < FILES_AT_ONCE; i++) {
            const struct verdict *verdict = &verdicts[side][i];
            // Once in 65,536 times a damaged frame has the right CRC, and only the MD5 tells.
            CHECK_THAT(verdict->outcome != FLACUDA_FILE_FAILED &&
                           (holds_stream(names[i][1], &streams[i], verdict) ||
                            verdict->health == FLACUDA_HEALTH_WRONG_MD5),
                       "seed %u: %s", (unsigned)first_seed + i, verdict->message);
        }
    }
    CHECK(memcmp(verdicts[0], verdicts[1], sizeof verdicts[0]) == 0);
    unsigned faulty = 0;
    for (unsigned i = 0; i < FILES_AT_ONCE; i++) {
        faulty += verdicts[0][i].health != FLACUDA_HEALTH_SOUND;
        CHECK(unlink(names[i][0]) == 0);
        free_written_stream(&streams[i]);
    }
    return faulty;
}

int main(int argc, char **argv) {
    const unsigned mutants = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : DEFAULT_MUTANTS;
    if (flacuda_device_count(&(int){0}) != FLACUDA_OK)
        return EXIT_SKIPPED;
    char folder[] = "/tmp/flacuda-verdicts-XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    flacuda_context *const contexts[] = {make_context(FLACUDA_BACKEND_CPU, 4),
                                         make_context(FLACUDA_BACKEND_CUDA, 4)};

    CHECK(decode_on_both(contexts, 1, false) == 0);
    flacuda_stats stats = {.size = sizeof stats};
    CHECK_OK(flacuda_get_stats(contexts[1], &stats));
    CHECK_THAT(stats.gpu_pcm_bytes && !stats.cpu_pcm_bytes, "a sound stream went to the CPU");

    unsigned tried = 0, faulty = 0;
    for (; tried < mutants; tried += FILES_AT_ONCE)
        faulty += decode_on_both(contexts, 1000 + tried, true);
    // A mutation may put back the byte that was there.
    CHECK(faulty >= tried - tried / 50);
    printf("%u mutated streams, %u faulty, with the same verdicts\n", tried, faulty);
    flacuda_context_destroy(contexts[0]);
    flacuda_context_destroy(contexts[1]);
    return rmdir(folder);
}
