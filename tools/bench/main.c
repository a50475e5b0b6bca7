#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: flacuda-bench [OPTION]... [FILE]\n"
    "Times libflacuda from memory to memory, on FILE (WAV, FLAC and others) or on\n"
    "generated music, looped or cut to one size.\n"
    "\n"
    "  --backend=auto|cpu|cuda\n"
    "  --device=N     CUDA's number for the GPU\n"
    "  --threads=N    default: one for each processor\n"
    "  --level=N      0-12, default 5\n"
    "  --lax          leave the streamable subset\n"
    "  --no-md5-sum   without this, one clip can go no faster than its MD5\n"
    "  --verify\n"
    "  --megabytes=N  of PCM in each run, default 256\n"
    "  --clips=N      cut it into a batch of N clips, default 1\n"
    "  --runs=N       timed after the first, default 5\n"
    "  --stats        show the time of each stage\n"
    "  --raw          FILE is signed PCM in this machine's byte order\n"
    "  --sample-rate=N, --channels=N, --bps=N\n"
    "                 of raw or generated audio, default 44100, 2 and 16\n";

static const struct option options[] = {
    {"backend", required_argument, NULL, 'B'},
    {"device", required_argument, NULL, 'd'},
    {"threads", required_argument, NULL, 'j'},
    {"level", required_argument, NULL, 'l'},
    {"lax", no_argument, NULL, 'x'},
    {"no-md5-sum", no_argument, NULL, 'M'},
    {"verify", no_argument, NULL, 'V'},
    {"megabytes", required_argument, NULL, 'm'},
    {"clips", required_argument, NULL, 'n'},
    {"runs", required_argument, NULL, 'R'},
    {"stats", no_argument, NULL, 's'},
    {"raw", no_argument, NULL, 'w'},
    {"sample-rate", required_argument, NULL, 'r'},
    {"channels", required_argument, NULL, 'c'},
    {"bps", required_argument, NULL, 'b'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

void die(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("flacuda-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

void *allocate(size_t count, size_t bytes) {
    void *memory = calloc(count, bytes);
    if (!memory)
        die(EXIT_FAILURE, "out of memory");
    return memory;
}

static uint32_t number(const struct option *option, long least, long most) {
    char *end;
    const long value = strtol(optarg, &end, 10);
    if (end == optarg || *end || value < least || value > most)
        die(EXIT_USAGE, "--%s takes a number from %ld to %ld", option->name, least, most);
    return (uint32_t)value;
}

static flacuda_backend backend(void) {
    if (strcmp(optarg, "cpu") == 0)
        return FLACUDA_BACKEND_CPU;
    if (strcmp(optarg, "cuda") == 0)
        return FLACUDA_BACKEND_CUDA;
    if (strcmp(optarg, "auto") != 0)
        die(EXIT_USAGE, "--backend takes auto, cpu or cuda");
    return FLACUDA_BACKEND_AUTO;
}

static void apply(struct request *request, const struct option *option) {
    // clang-format off
    switch (option->val) {
    case 'B': request->context.backend = backend(); break;
    case 'd': request->context.device = (int32_t)number(option, 0, INT32_MAX); break;
    case 'j': request->context.threads = number(option, 1, INT32_MAX); break;
    case 's': request->context.time_stages = 1; break;
    case 'l': request->settings.level = (int32_t)number(option, 0, FLACUDA_MAX_LEVEL); break;
    case 'x': request->settings.lax = 1; break;
    case 'M': request->settings.md5 = 0; break;
    case 'V': request->settings.verify = 1; break;
    case 'm': request->megabytes = number(option, 1, INT32_MAX); break;
    case 'n': request->clips = number(option, 1, INT32_MAX); break;
    case 'R': request->runs = number(option, 1, INT32_MAX); break;
    case 'w': request->raw = true; break;
    case 'r': request->format.sample_rate = number(option, 1, 1048575); break;
    case 'c': request->format.channels = number(option, 1, 8); break;
    case 'b': request->format.bits_per_sample = number(option, 4, 32); break;
    default: fputs(usage, stdout); exit(EXIT_SUCCESS);
    }
    // clang-format on
}

int main(int argc, char **argv) {
    struct request request = {
        .context = {.size = sizeof request.context},
        .format = {sizeof request.format, .sample_rate = 44100, .channels = 2,
                   .bits_per_sample = 16},
        .megabytes = 256,
        .clips = 1,
        .runs = 5,
    };
    flacuda_settings_init(&request.settings, sizeof request.settings);
    for (int key, index; (key = getopt_long(argc, argv, "", options, &index)) != -1;) {
        if (key == '?')
            die(EXIT_USAGE, "try --help");
        apply(&request, &options[index]);
    }
    if (argc - optind > 1)
        die(EXIT_USAGE, "name one file at most");
    request.path = argv[optind];
    if (request.raw && (!request.path || request.format.bits_per_sample % 8))
        die(EXIT_USAGE, "--raw needs a file, of 8, 16, 24 or 32 bits");

    const struct audio audio = audio_load(&request);
    measure(&request, &audio);
    free(audio.pcm);
    return EXIT_SUCCESS;
}
