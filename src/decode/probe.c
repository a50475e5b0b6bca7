#include "decode/probe.h"

#include "format/crc.h"

// STREAMINFO cannot state a larger frame, and a run of zeros would otherwise be read without end.
enum { MAX_FRAME_BYTES = 1 << 24 };

bool probe_decode(struct probe *probe, struct decode_job *job, struct failure *failure) {
    if (!probe->decoder)
        probe->decoder = cpu_decoder_create(best_isa());
    return probe->decoder ? cpu_decode(probe->decoder, job, failure) : fail_out_of_memory(failure);
}

void probe_release(struct probe *probe) {
    cpu_decoder_destroy(probe->decoder);
    probe->decoder = NULL;
}

bool probe_header(const struct chain *chain, uint64_t offset, struct frame_header *header) {
    const struct view view = source_view(chain->source, offset, FRAME_MAX_HEADER_BYTES);
    return frame_read_header(view.bytes, view.count, header);
}

// An unfinished download may hold only zeros from inside a frame on. They read as one endless Rice
// code, but cannot mend a CRC, so they need not be held in memory. Returns how far the frame at
// `offset` would run in vain, or 0 if it may yet end.
static uint64_t hopeless_bytes(struct source *source, uint64_t offset, struct view start) {
    if (!crc16(start.bytes, start.count))
        return 0;
    const uint64_t held = source_hold(source, offset);
    const uint64_t end =
        source_skip_zeros(source, offset + start.count, MAX_FRAME_BYTES - start.count);
    const bool is_hopeless = end - offset == MAX_FRAME_BYTES || !source_reaches(source, end + 1);
    source_end_hold(source, held);
    return is_hopeless ? end - offset : 0;
}

bool probe_frame(struct probe *probe, const struct chain *chain, uint64_t offset,
                 struct coded_frame frame, uint8_t *pcm, uint32_t *verdict,
                 struct failure *failure) {
    const struct audio_format format = chain->info.format;
    struct decode_job job = {.format = format,
                             .frames = &frame,
                             .verdicts = verdict,
                             .frame_count = 1,
                             .pcm.bytes = pcm,
                             .pcm_bytes = frame.pcm_offset + frame.kept * SAMPLE_BYTES(format)};
    frame.offset = 0;
    for (size_t room = chain_frame_room(chain, frame.samples) / 2;; room *= 2) {
        const struct view view = source_view(chain->source, offset, LESSER(room, MAX_FRAME_BYTES));
        job.flac.bytes = (uint8_t *)view.bytes;
        job.flac_bytes = frame.bytes = (uint32_t)view.count;
        *verdict = FRAME_IS_CUT;
        if (view.count && !probe_decode(probe, &job, failure))
            return false;
        if (*verdict != FRAME_IS_CUT)
            break;
        const uint64_t spent = view.count < room || view.count == MAX_FRAME_BYTES
                                   ? view.count
                                   : hopeless_bytes(chain->source, offset, view);
        if (spent == MAX_FRAME_BYTES)
            *verdict = FRAME_IS_DAMAGED;
        if (spent || !view.count) {
            frame.bytes = (uint32_t)spent;
            break;
        }
    }
    if (!frame_is_sound(*verdict))
        probe->wasted += frame.bytes + frame.samples * format.channels;
    return true;
}
