// The scheduler keeps the promises of stream.h, on a list that mixes every kind of stream.
#include "container/flac_writer.h"
#include "engine/context.h"
#include "pcm/md5_tap.h"
#include "support.h"

enum { STREAM_COUNT = 600, SOURCE_COUNT = 6 };

static struct recording {
    struct audio audio;
    uint8_t *pcm;
    struct plan plan;
    struct output expected;
} sources[SOURCE_COUNT];

// A second kind of tap, which some streams have before their MD5 and some after it.
struct counting_tap {
    struct tap tap;
    const uint8_t *expected;
    bool has_finished;
};

static void count_pcm(struct tap *const *taps, const struct view *pcm, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        struct counting_tap *counter = (struct counting_tap *)taps[i];
        CHECK(!pcm[i].count || memcmp(counter->expected, pcm[i].bytes, pcm[i].count) == 0);
        counter->expected += pcm[i].count;
    }
}

static bool finish_counting(struct tap *tap, struct failure *failure) {
    (void)failure;
    return ((struct counting_tap *)tap)->has_finished = true;
}

struct test_stream {
    struct stream stream;
    struct md5_tap md5;
    struct counting_tap counter;
    struct flac_writer flac;
    const struct recording *source;
    bool doomed;
    uint64_t next_read, next_write;
    atomic_bool is_reading, is_writing;
    struct output output;
};

static struct block_list blocks;
static atomic_int open_now, opened, completed;
static atomic_bool run_was_stopped;

static bool read_stream(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                        size_t *got, struct failure *failure) {
    struct test_stream *self = (struct test_stream *)stream;
    const size_t length = self->source->audio.samples, width = SAMPLE_BYTES(stream->format);
    if (self->doomed && position + samples >= length)
        return fail(failure, FLACUDA_ERROR_IO, "doomed");
    *got = LESSER(samples, length - position);
    if (!stream->random_access) {
        CHECK(!atomic_exchange(&self->is_reading, true) && position == self->next_read);
        self->next_read += *got;
    }
    if (*got)
        memcpy(pcm, self->source->pcm + position * width, *got * width);
    self->is_reading = false;
    return true;
}

static bool write_stream(void *user, uint64_t offset, const void *bytes, size_t count,
                         struct failure *failure) {
    (void)failure;
    struct test_stream *self = user;
    CHECK(!atomic_exchange(&self->is_writing, true));
    CHECK(offset == self->next_write ||
          (self->flac.sink.seekable && (!offset || !self->next_write)));
    output_put(&self->output, offset, bytes, count);
    self->next_write = offset + count;
    self->is_writing = false;
    return true;
}

static void close_stream(struct stream *stream, const struct failure *failure) {
    struct test_stream *self = (struct test_stream *)stream;
    const struct recording *source = self->source;
    const struct output expected = source->expected;
    if (!failure) {
        const size_t pcm_bytes = source->audio.samples * SAMPLE_BYTES(stream->format);
        CHECK(!self->doomed && self->counter.has_finished);
        CHECK(self->counter.expected == source->pcm + pcm_bytes);
        // Only STREAMINFO depends on whether the output could seek.
        const size_t skip = self->flac.sink.seekable ? 0 : STREAM_HEADER_MIN_BYTES;
        CHECK(stream->direction == TO_PCM ||
              (flac_writer_bytes(&self->flac) == expected.bytes &&
               self->output.bytes == expected.bytes &&
               memcmp(self->output.data + skip, expected.data + skip, expected.bytes - skip) == 0));
        completed++;
    } else {
        CHECK_THAT(run_was_stopped || (self->doomed && failure->status == FLACUDA_ERROR_IO), "%s",
                   failure->message);
    }
    open_now--;
    flac_writer_free(&self->flac);
    free(self->output.data);
    free(self);
}

static bool is_left_out(size_t index) {
    return index % 50 == 7;
}

static bool is_doomed(size_t index) {
    return index % 13 == 1 && index % SOURCE_COUNT != 0;
}

static void attach_writer(struct test_stream *self, struct sink sink) {
    struct failure failure;
    const struct flac_outline outline = {plan_streaminfo(&self->stream.plan), self->stream.samples,
                                         .blocks = &blocks};
    CHECK(flac_writer_init(&self->flac, &outline, sink, &failure));
    CHECK(sink.seekable || flac_writer_write_header(&self->flac, &failure));
    self->flac.md5 = self->md5.digest;
    self->stream.writer = &self->flac.writer;
}

static struct stream *open_stream(struct stream_list *list, size_t index) {
    (void)list;
    opened++;
    if (is_left_out(index))
        return NULL;
    CHECK(++open_now <= MAX_OPEN_STREAMS);
    struct test_stream *self = calloc(1, sizeof *self);
    CHECK(self);
    uint64_t dice = index;
    const uint32_t kind = dice_between(&dice, 0, 3);
    self->source = &sources[index % SOURCE_COUNT];
    self->doomed = is_doomed(index);
    self->stream = (struct stream){
        .format = self->source->plan.format,
        .samples = kind == 0 ? FLACUDA_UNKNOWN_LENGTH : self->source->audio.samples,
        .read = read_stream,
        .random_access = kind > 1,
        .direction = TO_PCM,
        .close = close_stream,
    };
    self->counter = (struct counting_tap){.tap = {.take = count_pcm, .finish = finish_counting},
                                          .expected = self->source->pcm};
    struct tap *taps[] = {md5_tap_init(&self->md5), &self->counter.tap};
    const uint32_t first = dice_between(&dice, 0, 1);
    self->stream.taps = taps[first];
    taps[first]->next = taps[!first];
    if (dice_between(&dice, 0, 5)) {
        self->stream.direction = TO_FLAC;
        self->stream.plan = self->source->plan;
        self->stream.verify = dice_between(&dice, 0, 3) == 0;
        attach_writer(
            self, (struct sink){write_stream, self, .seekable = dice_between(&dice, 0, 3) != 0});
    }
    return &self->stream;
}

static void test_mixed_list(uint32_t threads) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, threads);
    struct stream_list list = {.count = STREAM_COUNT, .open = open_stream};
    struct failure failure;
    opened = completed = 0;
    CHECK_THAT(engine_run(context, &list, &failure), "%s", failure.message);
    int sound = 0;
    for (size_t i = 0; i < STREAM_COUNT; i++)
        sound += !is_left_out(i) && !is_doomed(i);
    CHECK(opened == STREAM_COUNT && completed == sound && open_now == 0);
    CHECK(context->workers_started <= threads);
    flacuda_context_destroy(context);
}

static bool stop_once_under_way(struct stream_list *list, uint64_t pcm_bytes_done,
                                double fraction) {
    (void)list;
    CHECK(fraction <= 1);
    run_was_stopped = pcm_bytes_done > 0;
    return !run_was_stopped;
}

static void test_progress_ends_an_endless_run(flacuda_context *context) {
    struct stream_list list = {
        .count = SIZE_MAX, .open = open_stream, .progress = stop_once_under_way};
    struct failure failure;
    CHECK(!engine_run(context, &list, &failure) && failure.status == FLACUDA_ERROR_CANCELLED);
    CHECK(open_now == 0);
}

static bool read_anywhere(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                          size_t *got, struct failure *failure) {
    (void)failure;
    for (size_t i = 0; i < samples * SAMPLE_BYTES(stream->format); i++)
        pcm[i] = (uint8_t)(position + i);
    *got = samples;
    return true;
}

static bool keep_header(void *user, uint64_t offset, const void *bytes, size_t count,
                        struct failure *failure) {
    (void)failure;
    if (offset == 0)
        output_put(&((struct test_stream *)user)->output, 0, bytes, count);
    return true;
}

// The stream pretends to have come a long way, and libFLAC checks each frame's position from there.
static void test_long_stream(flacuda_context *context, int level, uint64_t boundary,
                             flacuda_status expected) {
    struct failure failure = {0};
    struct test_stream self = {.stream = {.format = {8000, 1, 8},
                                          .samples = FLACUDA_UNKNOWN_LENGTH,
                                          .read = read_anywhere,
                                          .random_access = true,
                                          .verify = true}};
    const flacuda_settings settings = settings_at(level);
    CHECK(plan_make(&self.stream.plan, self.stream.format, &settings, &failure));
    attach_writer(&self, (struct sink){keep_header, &self, .seekable = true});
    const uint64_t start = (boundary - 1) - (boundary - 1) % self.stream.plan.span;
    self.flac.header.samples = start;
    if (engine_run_part(context, &self.stream, start, boundary + 9000, &failure)) {
        CHECK(stream_finish(&self.stream, &failure));
        CHECK(stated_samples(self.output) == boundary + 9000);
    }
    CHECK_THAT(failure.status == expected, "%s", failure.message);
    flac_writer_free(&self.flac);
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
        struct recording *source = &sources[i];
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
