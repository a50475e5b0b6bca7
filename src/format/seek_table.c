#include "format/seek_table.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "format/block_list.h"
#include "format/limits.h"

enum {
    MAX_POINTS = BLOCK_MAX_BYTES / SEEK_POINT_BYTES,
    // A rule that asks for more has its points spread wider. At 10 s apart, these cover 91 hours.
    MAX_SPACED_POINTS = 32768,
};

#define PLACEHOLDER UINT64_MAX

// The targets of one rule: `count` samples, `step` apart.
struct progression {
    double first, step;
    size_t count;
};

static struct progression spaced(double step, uint64_t samples) {
    step = GREATER(step, (double)samples / MAX_SPACED_POINTS);
    step = LESSER(GREATER(step, 1), (double)FLAC_MAX_SAMPLES);
    const size_t count = samples ? (size_t)(((double)samples - 0.5) / step) + 1 : 0;
    return (struct progression){.step = step, .count = count};
}

static uint64_t request_end(const struct seek_request *request) {
    return request->length_is_exact ? request->samples : FLAC_MAX_SAMPLES;
}

static struct progression rule_targets(const flacuda_seek_rule *rule,
                                       const struct seek_request *request) {
    if (rule->kind == FLACUDA_SEEK_EVERY_SECONDS)
        return spaced(rule->value * request->sample_rate, request->samples);
    if (rule->kind == FLACUDA_SEEK_EVENLY && rule->value >= 1)
        return spaced((double)request->samples / rule->value, request->samples);
    if (rule->kind == FLACUDA_SEEK_AT_SAMPLE && rule->value < (double)request_end(request))
        return (struct progression){.first = rule->value, .count = 1};
    return (struct progression){0};
}

static int compare_points(const void *left, const void *right) {
    const struct seek_point *a = left, *b = right;
    return (a->sample > b->sample) - (a->sample < b->sample);
}

// Targets that are known to share a frame merge now, and leave no placeholder behind.
static void list_targets(struct seek_table *table, const struct seek_request *request) {
    const uint32_t grain = GREATER(request->fixed_block, 1);
    size_t count = 0;
    for (size_t i = 0; i < request->rule_count; i++) {
        const struct progression targets = rule_targets(&request->rules[i], request);
        for (size_t n = 0; n < targets.count; n++) {
            const uint64_t sample = (uint64_t)(targets.first + targets.step * (double)n);
            table->points[count++].sample = sample - sample % grain;
        }
    }
    for (size_t i = 0; request->kept && i < request->kept->found; i++)
        if (request->kept->points[i].sample < request_end(request))
            table->points[count++].sample = request->kept->points[i].sample / grain * grain;
    qsort(table->points, count, sizeof *table->points, compare_points);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || table->points[i].sample != table->points[table->target_count - 1].sample)
            table->points[table->target_count++] = table->points[i];
}

bool seek_table_init(struct seek_table *table, const struct seek_request *request,
                     struct failure *failure) {
    *table = (struct seek_table){0};
    const struct seek_table *kept = request->kept;
    size_t targets = kept ? kept->found : 0, placeholders = kept ? kept->size - kept->found : 0;
    for (size_t i = 0; i < request->rule_count; i++) {
        const flacuda_seek_rule *rule = &request->rules[i];
        targets += rule_targets(rule, request).count;
        if (rule->kind == FLACUDA_SEEK_PLACEHOLDERS)
            placeholders += (size_t)LESSER(rule->value, MAX_POINTS + 1);
    }
    if (targets + placeholders > MAX_POINTS)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "a seek table holds at most %d points",
                    MAX_POINTS);
    if (targets) {
        table->points = calloc(targets, sizeof *table->points);
        if (!table->points)
            return fail_out_of_memory(failure);
        list_targets(table, request);
    }
    table->size = table->target_count + placeholders;
    return true;
}

bool seek_table_load(struct seek_table *table, const uint8_t *body, size_t bytes,
                     struct failure *failure) {
    const size_t size = bytes / SEEK_POINT_BYTES;
    *table = (struct seek_table){.points = calloc(size + 1, sizeof *table->points), .size = size};
    if (!table->points)
        return fail_out_of_memory(failure);
    for (const uint8_t *in = body; in < body + size * SEEK_POINT_BYTES; in += SEEK_POINT_BYTES)
        if (load_be(in, 8) != PLACEHOLDER)
            table->points[table->found++] = (struct seek_point){load_be(in, 8), load_be(in + 8, 8),
                                                                (uint32_t)load_be(in + 16, 2)};
    return true;
}

void seek_table_free(struct seek_table *table) {
    free(table->points);
    *table = (struct seek_table){0};
}

void seek_table_add_frame(struct seek_table *table, uint64_t sample, uint32_t samples,
                          uint64_t offset) {
    const size_t first_target = table->next_target;
    while (table->next_target < table->target_count &&
           table->points[table->next_target].sample < sample + samples)
        table->next_target++;
    if (table->next_target > first_target)
        table->points[table->found++] = (struct seek_point){sample, offset, samples};
}

bool seek_table_meets(const struct seek_table *stored, const struct seek_request *request) {
    struct seek_table wanted;
    bool meets =
        seek_table_init(&wanted, request, &(struct failure){0}) && wanted.size == stored->size;
    for (size_t i = 0; meets && i < stored->found; i++) {
        const struct seek_point point = stored->points[i];
        meets = wanted.next_target < wanted.target_count &&
                wanted.points[wanted.next_target].sample >= point.sample;
        seek_table_add_frame(&wanted, point.sample, point.frame_samples, point.offset);
    }
    meets = meets && wanted.found == stored->found && wanted.next_target == wanted.target_count;
    seek_table_free(&wanted);
    return meets;
}

void seek_table_store(const struct seek_table *table, uint8_t *out) {
    for (size_t i = 0; i < table->size; i++, out += SEEK_POINT_BYTES) {
        const struct seek_point point =
            i < table->found ? table->points[i] : (struct seek_point){.sample = PLACEHOLDER};
        store_be(out, point.sample, 8);
        store_be(out + 8, point.offset, 8);
        store_be(out + 16, point.frame_samples, 2);
    }
}
