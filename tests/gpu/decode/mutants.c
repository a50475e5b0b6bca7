// Mutated frames get the CPU's verdicts on the GPU. Usage: test_gpu_decode_mutants [STREAMS]
#include "format/frame_header.h"
#include "rig.h"

enum mutation {
    FLIP_BIT,
    FLIP_EARLY_BIT, // in the first subframe's header, warm-up or coefficients
    FLIP_LATE_BIT,  // in the last residuals, the padding or the CRC
    SET_BYTE,
    ZERO_RUN,
    SCRAMBLE_RUN,
    CUT,
    LEAVE_ALONE,
};

// The frame's header stays whole, as a job promises.
static void mutate(struct coded_frame *frame, uint8_t *flac, enum mutation mutation,
                   uint64_t *dice) {
    struct frame_header header;
    CHECK(frame_read_header(flac + frame->offset, frame->bytes, &header));
    uint8_t *body = flac + frame->offset + header.bytes;
    const uint32_t last = frame->bytes - header.bytes - 1;
    const uint32_t at = mutation == FLIP_EARLY_BIT  ? dice_between(dice, 0, LESSER(last, 12))
                        : mutation == FLIP_LATE_BIT ? last - dice_between(dice, 0, LESSER(last, 5))
                                                    : dice_between(dice, 0, last);
    const uint32_t run = mutation == SET_BYTE ? 1 : dice_between(dice, 1, last + 1 - at);
    if (mutation <= FLIP_LATE_BIT)
        body[at] ^= 1 << dice_between(dice, 0, 7);
    else if (mutation == CUT)
        frame->bytes = header.bytes + at;
    else
        for (uint32_t i = at; i < at + run; i++)
            body[i] = mutation == ZERO_RUN ? 0 : (uint8_t)dice_bits(dice);
}

struct tally {
    uint32_t frames, untouched, sound;
};

static void check_mutant(struct rig *rig, uint64_t seed, struct tally *tally) {
    uint64_t dice = seed;
    // Most frames are short, so that more of the mutations strike their structure. Some are alone,
    // so that no neighbour keeps them from the quick filters.
    const uint32_t block = seed % 8 ? 16 * dice_between(&dice, 1, 12) : 0;
    const uint32_t frames = !block ? 0 : seed % 5 ? 20 : 1;
    struct written_stream stream =
        write_stream((struct stream_recipe){.seed = seed, .block = block, .frame_count = frames});
    struct decode_job job = job_for_stream(&stream, NULL, NULL);
    for (struct coded_frame *frame = stream.frames; frame < job.frames + job.frame_count; frame++) {
        const enum mutation mutation = dice_between(&dice, 0, LEAVE_ALONE);
        tally->untouched += mutation == LEAVE_ALONE;
        if (mutation != LEAVE_ALONE)
            mutate(frame, stream.flac, mutation, &dice);
        if (mutation == CUT)
            continue;
        if (seed % 2)
            mend_frame_crc(stream.flac + frame->offset, frame->bytes);
        if (dice_between(&dice, 0, 1))
            frame->bytes = (uint32_t)job.flac_bytes - frame->offset;
    }
    if (seed % 3 == 0)
        job.pcm_bytes = clip_frames(stream.frames, job.frame_count, job.format, &dice);
    tally->frames += job.frame_count;
    tally->sound += check_against_cpu(rig, job, true, seed);
    free_written_stream(&stream);
}

int main(int argc, char **argv) {
    const uint64_t streams = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000;
    struct rig rig = rig_open();
    struct tally tally = {0};
    for (uint64_t seed = 0; seed < streams; seed++)
        check_mutant(&rig, seed, &tally);
    rig_close(&rig);
    printf("%u frames, %u of them left alone; %u are sound\n", tally.frames, tally.untouched,
           tally.sound);
    CHECK(tally.untouched < tally.sound && tally.sound < tally.frames);
    return 0;
}
