#include "mending.h"

#include "check.h"
#include "decode/cpu/decoder.h"
#include "format/frame_header.h"
#include "frame_writer.h"
#include "libflac_frame.h"

// The fewest bytes, from `least` on, with which the frame is not cut, or else all of them.
static uint32_t bytes_needed(const struct decode_job *job, uint32_t n, uint32_t least) {
    struct coded_frame frame = job->frames[n];
    uint32_t verdict, most = frame.bytes;
    struct decode_job probe = *job;
    probe.frames = &frame;
    probe.verdicts = &verdict;
    probe.frame_count = 1;
    frame.kept = 0;
    struct cpu_decoder *decoder = cpu_decoder_create(best_isa());
    while (least < most) {
        frame.bytes = (least + most) / 2;
        CHECK(decoder && cpu_decode(decoder, &probe, &(struct failure){0}));
        if (verdict == FRAME_IS_CUT)
            least = frame.bytes + 1;
        else
            most = frame.bytes;
    }
    cpu_decoder_destroy(decoder);
    return most;
}

void mend_where_it_ends(const struct decode_job *job, uint32_t n) {
    uint8_t *bytes = job->flac.bytes + job->frames[n].offset;
    struct frame_header header;
    CHECK(frame_read_header(bytes, job->frames[n].bytes, &header));
    const uint32_t least = header.bytes + FRAME_CRC_BYTES;
    uint32_t length = libflac_frame_length(job, n);
    if (!length)
        length = bytes_needed(job, n, least);
    if (length >= least)
        mend_frame_crc(bytes, length);
}
