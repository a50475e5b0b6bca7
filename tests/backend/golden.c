// The frames of every case are the golden ones: on the CPU, and with ON_GPU on the GPU as well.
// It prints the lines of testdata/golden.inc for the bytes that it got.
#include <string.h>

#include "backend/encode.h"
#include "backend/sha256.h"
#include "base/portable.h"
#include "check.h"

static const struct {
    const char *group, *hash;
} golden[] = {
#include "testdata/golden.inc"
};

static void compare(flacuda_context *gpu, const struct test_case *test, uint64_t seed,
                    const struct encoded_case *on_cpu) {
    struct encoded_case on_gpu = encode_case(gpu, test, seed);
    CHECK_THAT(on_gpu.bytes == on_cpu->bytes &&
                   memcmp(on_gpu.flac, on_cpu->flac, on_gpu.bytes) == 0,
               "%s: the GPU's %zu bytes are not the CPU's %zu", case_name(test), on_gpu.bytes,
               on_cpu->bytes);
    encoded_case_free(&on_gpu);
}

static void hash_group(flacuda_context *cpu, flacuda_context *gpu, const struct case_group *group,
                       char *text) {
    struct sha256 hash = sha256_start();
    for (size_t i = 0; i < group->count; i++) {
        const struct test_case test = case_of_group(group, i);
        struct encoded_case encoded = encode_case(cpu, &test, i);
        if (gpu)
            compare(gpu, &test, i, &encoded);
        // The header is left out, since it names the version.
        sha256_update(&hash, encoded.flac + encoded.header_bytes,
                      encoded.bytes - encoded.header_bytes);
        encoded_case_free(&encoded);
    }
    sha256_finish(&hash, text);
}

int main(void) {
    flacuda_context *gpu = NULL;
#ifdef ON_GPU
    gpu = context_for(FLACUDA_BACKEND_CUDA);
#endif
    flacuda_context *cpu = context_for(FLACUDA_BACKEND_CPU);
    size_t matches = 0;
    for (size_t i = 0; i < case_group_count; i++) {
        char hash[SHA256_TEXT];
        hash_group(cpu, gpu, &case_groups[i], hash);
        printf("{\"%s\", \"%s\"},\n", case_groups[i].name, hash);
        fflush(stdout);
        matches += i < COUNT_OF(golden) && strcmp(golden[i].group, case_groups[i].name) == 0 &&
                   strcmp(golden[i].hash, hash) == 0;
    }
    CHECK_THAT(matches == case_group_count, "only %zu of %zu groups have their golden hash",
               matches, case_group_count);
    flacuda_context_destroy(cpu);
    flacuda_context_destroy(gpu);
}
