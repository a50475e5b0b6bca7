#include "frame_list.h"

#include "format/frame_header.h"
#include "rig.h"

static size_t metadata_bytes(const uint8_t *flac) {
    const uint8_t *next = flac + strlen("fLaC");
    for (bool is_last = false; !is_last;) {
        is_last = *next++ >> 7;
        const uint32_t length = frame_take_big_endian(&next, 3);
        next += length;
    }
    return (size_t)(next - flac);
}

static uint32_t measure_frame(struct cpu_decoder *cpu, struct decode_job job,
                              const struct coded_frame *frame) {
    struct failure failure;
    uint32_t verdict;
    job.frames = frame;
    job.frame_count = 1;
    job.verdicts = &verdict;
    CHECK_DONE(cpu_decode(cpu, &job, &failure));
    CHECK(frame_is_sound(verdict));
    return verdict;
}

struct decode_job list_frames(uint8_t *flac, size_t bytes) {
    enum { LEAST_FRAME_BYTES = 9 };
    struct cpu_decoder *cpu = cpu_decoder_create(best_isa());
    struct coded_frame *frames = calloc(bytes / LEAST_FRAME_BYTES, sizeof *frames);
    CHECK(cpu && frames);
    struct decode_job job = {.frames = frames, .flac = {.bytes = flac}, .flac_bytes = bytes};
    for (size_t offset = metadata_bytes(flac); offset < bytes;) {
        struct frame_header header;
        CHECK(frame_read_header(flac + offset, bytes - offset, &header) && header.format.bits);
        job.format = header.format;
        struct coded_frame *frame = &frames[job.frame_count++];
        *frame = (struct coded_frame){.offset = (uint32_t)offset,
                                      .bytes = (uint32_t)(bytes - offset),
                                      .samples = header.samples,
                                      .pcm_offset = (uint32_t)job.pcm_bytes};
        frame->bytes = measure_frame(cpu, job, frame);
        frame->kept = frame->samples;
        offset += frame->bytes;
        job.pcm_bytes += frame->kept * SAMPLE_BYTES(job.format);
    }
    cpu_decoder_destroy(cpu);
    return job;
}
