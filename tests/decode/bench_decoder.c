// Times the CPU's frame decoder on one core, beside libFLAC. Both check CRCs, and neither takes the
// MD5. Rates are MB/s of PCM in processor time, from the best of several rounds.
//
// usage: bench_decoder FRAMES_TO_A_JOB FILE.flac...
#include <FLAC/stream_decoder.h>
#include <time.h>

#include "check.h"
#include "decode/cpu/decoder.h"

enum { ROUNDS = 9, MAX_FRAMES = 1 << 18 };

struct file {
    const char *path;
    uint32_t frames_to_a_job;
    struct decode_job whole; // every job writes its PCM from the start of the one buffer
    struct coded_frame *frames;
    size_t pcm_bytes;
};

static double seconds_used(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static uint32_t next_offset(const FLAC__StreamDecoder *decoder) {
    FLAC__uint64 offset;
    CHECK(FLAC__stream_decoder_get_decode_position(decoder, &offset) && offset <= UINT32_MAX);
    return (uint32_t)offset;
}

static FLAC__StreamDecoderWriteStatus list_frame(const FLAC__StreamDecoder *decoder,
                                                 const FLAC__Frame *frame,
                                                 const FLAC__int32 *const channels[], void *user) {
    (void)channels;
    struct file *file = user;
    struct decode_job *whole = &file->whole;
    const FLAC__FrameHeader *header = &frame->header;
    CHECK_THAT(whole->frame_count + 1 < MAX_FRAMES, "%s is too long", file->path);
    whole->format =
        (struct audio_format){header->sample_rate, header->channels, header->bits_per_sample};
    struct coded_frame *coded = &file->frames[whole->frame_count++];
    coded->samples = coded->kept = header->blocksize;
    whole->flac_bytes = coded[1].offset = next_offset(decoder);
    coded->bytes = coded[1].offset - coded->offset;

    const size_t bytes = coded->samples * SAMPLE_BYTES(whole->format);
    coded[1].pcm_offset =
        whole->frame_count % file->frames_to_a_job ? coded->pcm_offset + bytes : 0;
    whole->pcm_bytes = GREATER(whole->pcm_bytes, coded->pcm_offset + bytes);
    file->pcm_bytes += bytes;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void refuse(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                   void *user) {
    (void)decoder;
    const struct file *file = user;
    CHECK_THAT(false, "%s: %s", file->path, FLAC__StreamDecoderErrorStatusString[status]);
}

// Also lists the frames.
static double time_libflac(struct file *file) {
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    CHECK_THAT(FLAC__stream_decoder_init_file(decoder, file->path, list_frame, NULL, refuse,
                                              file) == FLAC__STREAM_DECODER_INIT_STATUS_OK,
               "cannot open %s", file->path);
    CHECK(FLAC__stream_decoder_process_until_end_of_metadata(decoder));
    file->frames[0].offset = next_offset(decoder);
    file->pcm_bytes = file->whole.frame_count = 0;
    const double start = seconds_used();
    CHECK(FLAC__stream_decoder_process_until_end_of_stream(decoder) && file->pcm_bytes);
    const double seconds = seconds_used() - start;
    FLAC__stream_decoder_delete(decoder);
    return seconds;
}

static void load(struct file *file) {
    struct decode_job *whole = &file->whole;
    FILE *stream = fopen(file->path, "rb");
    whole->flac.bytes = malloc(whole->flac_bytes);
    whole->pcm.bytes = malloc(whole->pcm_bytes);
    whole->verdicts = calloc(whole->frame_count, sizeof *whole->verdicts);
    CHECK(stream && whole->flac.bytes && whole->pcm.bytes && whole->verdicts);
    CHECK(fread(whole->flac.bytes, whole->flac_bytes, 1, stream) == 1);
    fclose(stream);
}

static double time_ours(const struct file *file, struct cpu_decoder *decoder) {
    const double start = seconds_used();
    struct decode_job job = file->whole;
    struct failure failure;
    for (uint32_t first = 0; first < file->whole.frame_count; first += job.frame_count) {
        job.frames = file->frames + first;
        job.verdicts = file->whole.verdicts + first;
        job.frame_count = LESSER(file->frames_to_a_job, file->whole.frame_count - first);
        CHECK(cpu_decode(decoder, &job, &failure));
    }
    const double seconds = seconds_used() - start;
    for (uint32_t n = 0; n < file->whole.frame_count; n++)
        CHECK(file->whole.verdicts[n] == file->frames[n].bytes);
    return seconds;
}

static void race(struct file *file) {
    double best = time_libflac(file);
    for (int round = 1; round < ROUNDS; round++) {
        const double seconds = time_libflac(file);
        best = LESSER(best, seconds);
    }
    printf("libFLAC %5.0f", (double)file->pcm_bytes / best / 1e6);
    load(file);
    for (enum isa isa = ISA_PLAIN; isa <= best_isa(); isa++) {
        static const char *const names[] = {"plain", "AVX2", "AVX-512"};
        struct cpu_decoder *decoder = cpu_decoder_create(isa);
        CHECK(decoder);
        best = time_ours(file, decoder);
        for (int round = 1; round < ROUNDS; round++) {
            const double seconds = time_ours(file, decoder);
            best = LESSER(best, seconds);
        }
        printf("   %s %5.0f", names[isa], (double)file->pcm_bytes / best / 1e6);
        cpu_decoder_destroy(decoder);
    }
    printf("   %s\n", file->path);
    free(file->whole.flac.bytes);
    free(file->whole.pcm.bytes);
    free(file->whole.verdicts);
}

int main(int count, char **arguments) {
    static struct coded_frame frames[MAX_FRAMES];
    const uint32_t frames_to_a_job = count > 2 ? strtoul(arguments[1], NULL, 10) : 0;
    if (!frames_to_a_job) {
        fputs("usage: bench_decoder FRAMES_TO_A_JOB FILE.flac...\n", stderr);
        return 2;
    }
    for (int i = 2; i < count; i++)
        race(&(struct file){
            .path = arguments[i], .frames_to_a_job = frames_to_a_job, .frames = frames});
}
