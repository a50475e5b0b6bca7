// The scheduler keeps the promises of track.h, on a list that mixes every kind of track.
#include "engine/run.h"
#include "support.h"

enum { TRACK_COUNT = 600, SOURCE_COUNT = 6 };

static struct source {
    struct audio audio;
    uint8_t *pcm;
    struct plan plan;
    struct output expected;
} sources[SOURCE_COUNT];

struct test_track {
    struct track track;
    const struct source *source;
    bool doomed;
    uint64_t next_read, next_write;
    atomic_bool is_reading, is_writing;
    struct output output;
};

static struct block_list blocks;
static atomic_int open_now, opened, completed;
static atomic_bool run_was_stopped;

static bool read_track(struct track *track, uint64_t position, size_t samples, uint8_t *pcm,
                       size_t *got, struct failure *failure) {
    struct test_track *self = (struct test_track *)track;
    const size_t length = self->source->audio.samples, width = SAMPLE_BYTES(track->plan.format);
    if (self->doomed && position + samples >= length)
        return fail(failure, FLACUDA_ERROR_IO, "doomed");
    *got = LESSER(samples, length - position);
    if (!track->random_access) {
        CHECK(!atomic_exchange(&self->is_reading, true) && position == self->next_read);
        self->next_read += *got;
    }
    if (*got)
        memcpy(pcm, self->source->pcm + position * width, *got * width);
    self->is_reading = false;
    return true;
}

static bool write_track(struct track *track, uint64_t offset, const void *bytes, size_t count,
                        struct failure *failure) {
    (void)failure;
    struct test_track *self = (struct test_track *)track;
    CHECK(!atomic_exchange(&self->is_writing, true));
    CHECK(offset == self->next_write || (track->seekable && (!offset || !self->next_write)));
    output_put(&self->output, offset, bytes, count);
    self->next_write = offset + count;
    self->is_writing = false;
    return true;
}

static void close_track(struct track *track, const struct track_summary *summary,
                        const struct failure *failure) {
    struct test_track *self = (struct test_track *)track;
    const struct output expected = self->source->expected;
    if (summary) {
        // Only STREAMINFO depends on whether the output could seek.
        const size_t skip = track->seekable ? 0 : STREAM_HEADER_MIN_BYTES;
        CHECK(!self->doomed && summary->info.samples == self->source->audio.samples);
        CHECK(summary->output_bytes == expected.bytes && self->output.bytes == expected.bytes);
        CHECK(memcmp(self->output.data + skip, expected.data + skip, expected.bytes - skip) == 0);
        completed++;
    } else {
        CHECK_THAT(run_was_stopped || (self->doomed && failure->status == FLACUDA_ERROR_IO), "%s",
                   failure->message);
    }
    open_now--;
    free(self->output.data);
    free(self);
}

static bool is_left_out(size_t index) {
    return index % 50 == 7;
}

static bool is_doomed(size_t index) {
    return index % 13 == 1 && index % SOURCE_COUNT != 0;
}

static struct track *open_track(struct track_list *list, size_t index) {
    (void)list;
    opened++;
    if (is_left_out(index))
        return NULL;
    CHECK(++open_now <= MAX_OPEN_TRACKS);
    struct test_track *self = calloc(1, sizeof *self);
    CHECK(self);
    uint64_t dice = index;
    const uint32_t kind = dice_between(&dice, 0, 3);
    self->source = &sources[index % SOURCE_COUNT];
    self->doomed = is_doomed(index);
    self->track = (struct track){
        .plan = self->source->plan,
        .samples = kind == 0 ? FLACUDA_UNKNOWN_LENGTH : self->source->audio.samples,
        .md5 = true,
        .verify = dice_between(&dice, 0, 3) == 0,
        .blocks = &blocks,
        .random_access = kind > 1,
        .read = read_track,
        .seekable = dice_between(&dice, 0, 3) != 0,
        .write = write_track,
        .close = close_track,
    };
    return &self->track;
}

static void test_mixed_list(uint32_t threads) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, threads);
    struct track_list list = {.count = TRACK_COUNT, .open = open_track};
    struct failure failure;
    opened = completed = 0;
    CHECK_THAT(engine_run(context, &list, &failure), "%s", failure.message);
    int sound = 0;
    for (size_t i = 0; i < TRACK_COUNT; i++)
        sound += !is_left_out(i) && !is_doomed(i);
    CHECK(opened == TRACK_COUNT && completed == sound && open_now == 0);
    CHECK(context->workers_started <= threads);
    flacuda_context_destroy(context);
}

static bool stop_once_under_way(struct track_list *list, uint64_t pcm_bytes_done, double fraction) {
    (void)list;
    CHECK(fraction <= 1);
    run_was_stopped = pcm_bytes_done > 0;
    return !run_was_stopped;
}

static void test_progress_ends_an_endless_run(flacuda_context *context) {
    struct track_list list = {
        .count = SIZE_MAX, .open = open_track, .progress = stop_once_under_way};
    struct failure failure;
    CHECK(!engine_run(context, &list, &failure) && failure.status == FLACUDA_ERROR_CANCELLED);
    CHECK(open_now == 0);
}

static bool read_anywhere(struct track *track, uint64_t position, size_t samples, uint8_t *pcm,
                          size_t *got, struct failure *failure) {
    (void)failure;
    for (size_t i = 0; i < samples * SAMPLE_BYTES(track->plan.format); i++)
        pcm[i] = (uint8_t)(position + i);
    *got = samples;
    return true;
}

static bool keep_header(struct track *track, uint64_t offset, const void *bytes, size_t count,
                        struct failure *failure) {
    (void)failure;
    if (offset == 0)
        output_put(&((struct test_track *)track)->output, 0, bytes, count);
    return true;
}

// The stream pretends to have come a long way, and libFLAC checks each frame's position from there.
static void test_long_stream(flacuda_context *context, int level, uint64_t boundary,
                             flacuda_status expected) {
    struct failure failure = {0};
    struct test_track self = {.track = {.samples = FLACUDA_UNKNOWN_LENGTH,
                                        .verify = true,
                                        .random_access = true,
                                        .read = read_anywhere,
                                        .seekable = true,
                                        .write = keep_header}};
    const flacuda_settings settings = settings_at(level);
    CHECK(plan_make(&self.track.plan, (struct audio_format){8000, 1, 8}, &settings, &failure));
    struct stream stream;
    struct track_summary summary;
    CHECK(stream_init(&stream, &self.track, &failure));
    stream.header.samples = (boundary - 1) - (boundary - 1) % self.track.plan.span;
    if (run_stretch(context, &stream, boundary + 9000, &failure)) {
        CHECK(stream_finish(&stream, &summary, &failure));
        CHECK(stated_samples(self.output) == boundary + 9000);
    }
    CHECK_THAT(failure.status == expected, "%s", failure.message);
    stream_free(&stream);
    free(self.output.data);
}

static void make_sources(flacuda_context *context) {
    const struct audio_format mono = {16000, 1, 16};
    const struct audio_format formats[SOURCE_COUNT] = {CD, CD, mono, mono, {96000, 6, 24}, CD};
    const size_t lengths[SOURCE_COUNT] = {0, 1, 4096, 70001, 300, 40000};
    const flacuda_settings settings = settings_at(1);
    struct failure failure;
    CHECK(block_list_set_vendor(&blocks, "flacuda " FLACUDA_VERSION, &failure));
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        struct source *source = &sources[i];
        source->audio = make_audio(SIGNAL_MUSIC, formats[i], lengths[i], i);
        source->pcm = signal_pcm(SIGNAL_MUSIC, formats[i], lengths[i], i);
        CHECK(plan_make(&source->plan, formats[i], &settings, &failure));
        source->expected = encode(context, &source->audio, &settings, NULL);
        check_decodes_to(source->expected, &source->audio);
    }
}

int main(void) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 3);
    make_sources(context);
    test_mixed_list(1);
    test_mixed_list(4);
    test_mixed_list(70);
    test_progress_ends_an_endless_run(context);
    test_long_stream(context, 5, UINT64_C(1) << 32, FLACUDA_OK);
    test_long_stream(context, 9, UINT64_C(1) << 32, FLACUDA_OK);
    test_long_stream(context, 9, FLAC_MAX_SAMPLES - 9000, FLACUDA_OK);
    test_long_stream(context, 5, FLAC_MAX_SAMPLES - 8999, FLACUDA_ERROR_UNSUPPORTED);
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        free(sources[i].audio.values);
        free(sources[i].pcm);
        free(sources[i].expected.data);
    }
    block_list_free(&blocks);
    flacuda_context_destroy(context);
    return 0;
}
