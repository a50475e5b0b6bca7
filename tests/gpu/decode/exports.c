// Decoded runs reach a caller's array in every sample type and layout, and nothing else does.
#include "pcm/sample.h"
#include "rig.h"

enum { FRAMES = 5, GAP = 3 }; // samples that are left between runs

static struct rig rig;

static void expect_run(const struct written_stream *stream, const struct clip_layout *layout,
                       const struct exported_range *run, uint8_t *array) {
    const uint32_t channels = layout->format.channels, width = VALUE_BYTES(layout->format);
    for (size_t i = 0; i < (size_t)run->samples * channels; i++) {
        const int32_t value = load_value(stream->pcm + run->pcm_offset + i * width, width);
        const float scaled = (float)(value / (double)(1u << (layout->format.bits - 1)));
        const size_t index =
            layout->is_planar ? i % channels * run->plane_stride + i / channels : i;
        memcpy(array + index * layout->value_bytes,
               layout->is_float ? (const void *)&scaled : &value, layout->value_bytes);
    }
}

// Cuts the stream into runs at chance places, so that some are empty.
static void check_exports(const struct written_stream *stream, struct clip_layout layout,
                          uint32_t run_count, uint64_t *dice) {
    struct failure failure;
    const size_t stride = stream->samples + (size_t)GAP * run_count;
    const size_t bytes = stride * layout.format.channels * layout.value_bytes;
    struct exported_range *runs = calloc(run_count, sizeof *runs);
    uint8_t *expected = malloc(bytes);
    CHECK(runs && expected);
    memset(expected, UNTOUCHED, bytes);
    for (uint32_t i = 0, done = 0; i < run_count; done += runs[i++].samples) {
        const uint32_t left = (uint32_t)stream->samples - done;
        const size_t offset = (done + GAP * i) * clip_sample_step(&layout);
        runs[i] = (struct exported_range){
            .pcm_offset = (uint32_t)(done * SAMPLE_BYTES(layout.format)),
            .samples = i + 1 == run_count ? left : dice_between(dice, 0, left / 8),
            .array = rig.caller.memory + offset,
            .plane_stride = stride};
        expect_run(stream, &layout, &runs[i], expected + offset);
    }

    uint32_t verdicts[FRAMES];
    struct decode_job job = job_for_stream(stream, verdicts, rig.pinned);
    job.exports = runs;
    job.export_count = run_count;
    job.export_layout = layout;
    rig_clear_device(&rig, bytes);
    CHECK_DONE(run_on_gpu(rig.executor, &job, &failure));
    CHECK(memcmp(rig.pinned, stream->pcm, stream->pcm_bytes) == 0);
    caller_download(&rig.caller, rig.pinned, bytes);
    CHECK_THAT(memcmp(rig.pinned, expected, bytes) == 0, "%u bits to %u bytes, float %u, planar %u",
               layout.format.bits, layout.value_bytes, layout.is_float, layout.is_planar);
    free(expected);
    free(runs);
}

static void check_every_layout(struct audio_format format) {
    const uint32_t run_counts[] = {1, 3, MAX_EXPORTED_SEGMENTS, MAX_EXPORTED_SEGMENTS + 5};
    uint64_t dice = format.bits;
    struct written_stream stream =
        write_stream((struct stream_recipe){dice, format, BLOCKING_FIXED, 576, FRAMES});
    for (uint32_t is_planar = 0; is_planar < 2; is_planar++)
        for (uint32_t type = VALUE_BYTES(format); type <= 5; type++) { // widths, then floats
            const struct clip_layout layout = {format, LESSER(type, 4), .is_float = type == 5,
                                               .is_planar = is_planar};
            check_exports(&stream, layout, run_counts[dice_between(&dice, 0, 3)], &dice);
        }
    free_written_stream(&stream);
}

int main(void) {
    const struct audio_format formats[] = {{8000, 1, 4},   {8000, 2, 8},   {8000, 3, 12},
                                           {16000, 1, 16}, {44100, 2, 16}, {48000, 8, 20},
                                           {96000, 2, 24}, {48000, 2, 32}};
    rig = rig_open();
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        check_every_layout(formats[i]);
    rig_close(&rig);
    return 0;
}
