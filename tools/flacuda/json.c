#include "json.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "health.h"
#include "os/terminal.h"
#include "text.h"

static const char *const outcome_names[] = {
    [FLACUDA_FILE_ENCODED] = "encoded",   [FLACUDA_FILE_FAILED] = "failed",
    [FLACUDA_FILE_SKIPPED] = "skipped",   [FLACUDA_FILE_PLANNED] = "planned",
    [FLACUDA_FILE_TESTED] = "tested",     [FLACUDA_FILE_DECODED] = "decoded",
    [FLACUDA_FILE_SALVAGED] = "salvaged", [FLACUDA_FILE_COPIED] = "copied",
};

static const char *const error_names[] = {
    [FLACUDA_ERROR_ARGUMENT] = "argument",
    [FLACUDA_ERROR_RESOURCES] = "resources",
    [FLACUDA_ERROR_INPUT] = "input",
    [FLACUDA_ERROR_UNSUPPORTED] = "unsupported",
    [FLACUDA_ERROR_IO] = "io",
    [FLACUDA_ERROR_EXISTS] = "exists",
    [FLACUDA_ERROR_DEVICE] = "device",
    [FLACUDA_ERROR_VERIFY] = "verify",
};

static const char *error_name(flacuda_status status) {
    bool is_named = status < COUNT_OF(error_names) && error_names[status];
    return is_named ? error_names[status] : "other";
}

// JSON holds only Unicode, so other text goes in as a terminal would show it.
static json_t *text_value(const char *text) {
    json_t *value = json_string(text);
    if (!value) {
        char *safe = printable(text);
        value = json_string(safe);
        free(safe);
    }
    return value;
}

static json_t *hex_value(const void *bytes, size_t length) {
    char *hex = resize(NULL, 2 * length + 1);
    for (size_t i = 0; i < length; i++)
        snprintf(hex + 2 * i, sizeof "NN", "%02x", ((const unsigned char *)bytes)[i]);
    json_t *value = json_stringn(hex, 2 * length);
    free(hex);
    return value;
}

// A path that is not UTF-8 also has its exact bytes under `hex_key`.
static void set_path(json_t *line, const char *key, const char *hex_key, const char *path) {
    json_t *value = path ? text_value(path) : json_null();
    if (path && json_string_length(value) != strlen(path))
        json_object_set_new(line, hex_key, hex_value(path, strlen(path)));
    json_object_set_new(line, key, value);
}

static void set_count(json_t *line, const char *key, uint64_t count) {
    json_object_set_new(line, key, json_integer((json_int_t)count));
}

static json_t *damage_value(flacuda_damage lost, double rate) {
    return json_pack("{sI sI sf sf}", "start", (json_int_t)lost.start, "end", (json_int_t)lost.end,
                     "start_seconds", (double)lost.start / rate, "end_seconds",
                     (double)lost.end / rate);
}

static void set_health(json_t *line, const flacuda_file_result *result) {
    static const uint8_t no_md5[sizeof result->md5];
    const bool has_md5 = memcmp(result->md5, no_md5, sizeof no_md5) != 0;
    json_t *md5 = has_md5 ? hex_value(result->md5, sizeof result->md5) : json_null();
    json_t *damage = json_array();
    for (size_t i = 0; i < result->damage_count; i++)
        json_array_append_new(damage, damage_value(result->damage[i], result->sample_rate));
    json_object_update_new(line, json_pack("{ss? so so}", "health", health_key(result->health),
                                           "damage", damage, "md5", md5));
}

static bool went_through(flacuda_outcome outcome) {
    return outcome != FLACUDA_FILE_FAILED && outcome != FLACUDA_FILE_SKIPPED &&
           outcome != FLACUDA_FILE_PLANNED && outcome != FLACUDA_FILE_COPIED;
}

void print_json_result(const flacuda_file *file, const flacuda_file_result *result) {
    const char *outcome = outcome_names[result->outcome];
    const char *error = result->status != FLACUDA_OK ? error_name(result->status) : NULL;
    json_t *warnings = json_array();
    for (size_t i = 0; i < result->warning_count; i++)
        json_array_append_new(warnings, text_value(result->warnings[i]));

    json_t *line = json_object();
    set_path(line, "input", "input_hex", file->input);
    set_path(line, "output", "output_hex", file->output);
    json_object_update_new(line, json_pack("{ss ss? so so sb}", "outcome", outcome, "error", error,
                                           "message", text_value(result->message), "warnings",
                                           warnings, "input_deleted", (int)result->input_deleted));
    set_health(line, result);
    if (went_through(result->outcome)) {
        set_count(line, "sample_rate", result->sample_rate);
        set_count(line, "channels", result->channels);
        set_count(line, "bits_per_sample", result->bits_per_sample);
        set_count(line, "samples", result->samples);
        set_count(line, "pcm_bytes", result->pcm_bytes);
        set_count(line, "input_bytes", result->input_bytes);
        set_count(line, "output_bytes", result->output_bytes);
    }
    char *text = require_memory(json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(12)));
    write_text(stdout, text);
    putchar('\n');
    free(text);
    json_decref(line);
}
