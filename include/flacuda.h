/* libflacuda: a FLAC codec for NVIDIA GPUs and CPUs. This header is the whole API.
 *
 * Bytes    For one version, input and settings, the output is the same on every back end, with
 *          any thread count, alone or in a batch.
 * Errors   A call that can fail returns a flacuda_status; flacuda_error_message() says why. The
 *          context stays usable. The library prints nothing, never exits, and sets no signal
 *          handler or environment variable.
 * Structs  Each begins with its own size, so that later releases can append fields. Fill one with
 *          its _init function where it has one; otherwise zero it and set `size`. In an array,
 *          every element has the same `size`, which is the stride. A field that is `reserved`,
 *          or that the loaded library is too old to know, must be 0.
 * Memory   The library keeps no pointer of the caller's after a call returns, unless that call's
 *          comment says so.
 * Threads  Threads may share a context; their calls on it take turns. An encoder or a decoder
 *          belongs to one thread at a time. Callbacks may run on the library's threads, one at a
 *          time, and may call nothing here but flacuda_cancel(). Those threads block signals,
 *          SIGPIPE included.
 * Paths    On Windows they are UTF-8, whatever the code page.
 * fork     A child must not use or destroy its parent's contexts. It may create its own, but CUDA
 *          is lost to it if the parent had started CUDA.
 *
 * A "sample" counts one instant of all channels: a second of CD audio is 44,100 samples.
 */
#ifndef FLACUDA_H
#define FLACUDA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define FLACUDA_API
#else
#define FLACUDA_API __attribute__((visibility("default")))
#endif

#define FLACUDA_VERSION "0.2.0"

/* The version of the library that is loaded, which may be later than the header's. */
FLACUDA_API const char *flacuda_version(void);

/* ---- Errors ------------------------------------------------------------------------------- */

/* Later releases may add values; treat an unknown one as a failure. */
typedef enum flacuda_status {
    FLACUDA_OK = 0,
    FLACUDA_ERROR_ARGUMENT = 1,    /* a format, setting or sample is out of range */
    FLACUDA_ERROR_RESOURCES = 2,   /* no memory, or a thread would not start */
    FLACUDA_ERROR_INPUT = 3,       /* an input is damaged or is not audio */
    FLACUDA_ERROR_UNSUPPORTED = 4, /* FLAC cannot hold this audio without loss */
    FLACUDA_ERROR_IO = 5,
    FLACUDA_ERROR_EXISTS = 6,   /* the output would replace a file */
    FLACUDA_ERROR_DEVICE = 7,   /* the GPU is missing or failed */
    FLACUDA_ERROR_VERIFY = 8,   /* the output did not decode to the input */
    FLACUDA_ERROR_CALLBACK = 9, /* a callback returned non-zero */
    FLACUDA_ERROR_CANCELLED = 10,
    FLACUDA_ERROR_SPACE = 11, /* the output buffer is too small */
    FLACUDA_ERROR_FORMAT = 12 /* the audio's rate, channels or depth are not those asked for */
} flacuda_status;

/* One line on this thread's latest failure, valid until its next call into the library. */
FLACUDA_API const char *flacuda_error_message(void);

/* ---- Devices and contexts ----------------------------------------------------------------- */

typedef struct flacuda_device_info {
    size_t size;
    char name[256];
    uint64_t memory_bytes;
    int32_t compute_major, compute_minor;
} flacuda_device_info;

/* Fails with FLACUDA_ERROR_DEVICE, and the reason, where CUDA cannot be used at all. */
FLACUDA_API flacuda_status flacuda_device_count(int *count);
FLACUDA_API flacuda_status flacuda_get_device_info(int device, flacuda_device_info *info);
/* The latest version of CUDA that the driver supports, such as 12 and 9. */
FLACUDA_API flacuda_status flacuda_get_driver_version(int *major, int *minor);

typedef enum flacuda_backend {
    /* Starts on the CPU, and adds the GPU when the work repays its start. If the GPU fails, the
     * context goes on without it for all PCM in host memory; `gpu_problem` says why. */
    FLACUDA_BACKEND_AUTO = 0,
    FLACUDA_BACKEND_CPU = 1,
    FLACUDA_BACKEND_CUDA = 2 /* never falls back */
} flacuda_backend;

typedef struct flacuda_context_options {
    size_t size;
    flacuda_backend backend;
    int32_t device; /* CUDA's number for the GPU */
    /* At most this many do the work; 0: one for each processor that the process may use, within
     * its CPU quota. This release starts no more than 64. */
    uint32_t threads;
    uint32_t time_stages; /* non-zero: time each kernel for flacuda_get_stage(), at a small cost */
} flacuda_context_options;

/* Owns the threads, the buffers and the GPU. Creating one is the slow part, so reuse it. */
typedef struct flacuda_context flacuda_context;

/* `options` may be NULL for the defaults. */
FLACUDA_API flacuda_status flacuda_context_create(const flacuda_context_options *options,
                                                  flacuda_context **context);
/* Close the context's encoders first. CUDA's start cannot be cut short, so this waits for one that
 * `auto` has begun. NULL is allowed. */
FLACUDA_API void flacuda_context_destroy(flacuda_context *context);

/* Ends the context's running call, or else its next one, with FLACUDA_ERROR_CANCELLED.
 * Safe from any thread and from a signal handler. One that comes late thus ends a later call, so
 * work that must be cancelled apart needs a context of its own. */
FLACUDA_API void flacuda_cancel(flacuda_context *context);

/* Totals since the context was created. */
typedef struct flacuda_stats {
    size_t size;
    uint64_t cpu_pcm_bytes, gpu_pcm_bytes; /* the work that each back end did */
    const char *gpu_name;                  /* NULL if none was started; the context owns it */
    const char *gpu_problem;               /* why `auto` went on without the GPU, or NULL */
} flacuda_stats;

FLACUDA_API flacuda_status flacuda_get_stats(flacuda_context *context, flacuda_stats *stats);

typedef struct flacuda_stage {
    size_t size;
    const char *name; /* for people: the set of stages may change between releases */
    double seconds;   /* summed over threads or CUDA streams */
    uint32_t on_gpu;  /* timed by CUDA events */
    uint32_t is_wait; /* time that threads spent waiting for the named stage */
} flacuda_stage;

/* Stages are numbered from 0; FLACUDA_ERROR_ARGUMENT follows the last. */
FLACUDA_API flacuda_status flacuda_get_stage(flacuda_context *context, size_t index,
                                             flacuda_stage *stage);

/* ---- Settings ----------------------------------------------------------------------------- */

#define FLACUDA_BY_LEVEL (-1)
#define FLACUDA_MAX_LEVEL 12

typedef enum flacuda_stereo {
    FLACUDA_STEREO_BY_LEVEL = 0,
    FLACUDA_STEREO_INDEPENDENT = 1, /* left and right only */
    FLACUDA_STEREO_ADAPTIVE = 2,    /* the mode that looks smallest: faster */
    FLACUDA_STEREO_EXHAUSTIVE = 3   /* the mode that measures smallest */
} flacuda_stereo;

typedef enum flacuda_lpc {
    FLACUDA_LPC_BY_LEVEL = 0,
    FLACUDA_LPC_COVARIANCE = 1,
    FLACUDA_LPC_LATTICE = 2,
    FLACUDA_LPC_BOTH = 3
} flacuda_lpc;

typedef struct flacuda_settings {
    size_t size;
    int32_t level;   /* 0-12, default 5. From 9 the block size varies. */
    uint32_t lax;    /* non-zero: may leave FLAC's streamable subset */
    uint32_t verify; /* non-zero: decode every frame with libFLAC and compare it with the input */
    uint32_t md5;    /* default 1; 0 leaves STREAMINFO's MD5 unset. `verify` does not check it. */

    /* Each of these defaults to FLACUDA_BY_LEVEL. */
    int32_t block_size;          /* 16-65535; fixes the block size at any level */
    int32_t max_lpc_order;       /* 0-32; 0 allows only the fixed predictors */
    int32_t precision;           /* 5-15 bits a coefficient; 0 searches, as the levels do */
    int32_t min_partition_order; /* 0-15 */
    int32_t max_partition_order; /* 0-15 */
    flacuda_stereo stereo;
    flacuda_lpc lpc;

    /* For live streams: when flacuda_encoder_write() returns, fewer than this many samples (16 or
     * more) still wait for their frame. Blocks shrink to fit. The default, 0, favours speed. */
    uint32_t max_delay;
    /* Non-zero: no frame takes less than a bit for each sample, so that silence keeps a stream's
     * bytes flowing. */
    uint32_t limit_min_bitrate;
    uint32_t reserved; /* 0 */
} flacuda_settings;

/* Call as flacuda_settings_init(&settings, sizeof settings). */
FLACUDA_API void flacuda_settings_init(flacuda_settings *settings, size_t size);
/* Refuses settings that no audio could be encoded with. */
FLACUDA_API flacuda_status flacuda_settings_check(const flacuda_settings *settings);

/* ---- Metadata ----------------------------------------------------------------------------- */

typedef struct flacuda_picture {
    size_t size;
    const void *data;
    size_t data_bytes;
    const char *mime_type;   /* NULL: read from a PNG, JPEG or GIF. "-->" marks `data` as a URL. */
    const char *description; /* UTF-8, or NULL */
    uint32_t type;           /* as in ID3v2: 3 is the front cover */
    uint32_t width, height, depth, colors; /* all 0: read from a PNG, JPEG or GIF */
    uint32_t reserved;                     /* 0 */
} flacuda_picture;

typedef enum flacuda_seek_kind {
    FLACUDA_SEEK_EVERY_SECONDS = 0, /* a point every `value` seconds */
    FLACUDA_SEEK_EVENLY = 1,        /* `value` points, evenly spaced */
    FLACUDA_SEEK_AT_SAMPLE = 2,     /* one point, at sample `value` */
    FLACUDA_SEEK_PLACEHOLDERS = 3   /* `value` empty points */
} flacuda_seek_kind;

typedef struct flacuda_seek_rule {
    size_t size;
    double value;
    flacuda_seek_kind kind;
    uint32_t reserved; /* 0 */
} flacuda_seek_rule;

/* What goes in front of the audio. All zero means no tags, seek table or padding. */
typedef struct flacuda_metadata {
    size_t size;
    const char *const *tags; /* "NAME=value", in UTF-8 */
    size_t tag_count;
    const flacuda_picture *pictures;
    size_t picture_count;
    const flacuda_seek_rule *seek_rules; /* with an unknown length, spaced rules add no points */
    size_t seek_rule_count;
    size_t padding_bytes;
} flacuda_metadata;

/* Converts text to UTF-8 from the character set that its byte order mark states, or else from
 * `charset`, or else (NULL) from UTF-8. The mark is dropped, and a NUL follows the `*utf8_bytes`
 * bytes of the result. Free it with flacuda_free(). Text that does not convert is
 * FLACUDA_ERROR_INPUT, and an unknown `charset` FLACUDA_ERROR_ARGUMENT; `*utf8` is then NULL. */
FLACUDA_API flacuda_status flacuda_convert_text(const void *text, size_t bytes, const char *charset,
                                                char **utf8, size_t *utf8_bytes);
/* Frees what a call allocated for the caller. NULL is allowed. */
FLACUDA_API void flacuda_free(void *memory);

/* ---- PCM in memory ------------------------------------------------------------------------ */

/* Integers are signed, in the host's byte order, and right-justified: one outside
 * `bits_per_sample` is an error. A float is multiplied by 2^(bits_per_sample - 1), rounded to the
 * nearest integer (ties to even). Full scale runs from -1.0 to 1.0, which becomes the largest
 * integer. A float beyond it is an error unless the format has `clip` set; NaN is always one. */
typedef enum flacuda_sample_type {
    FLACUDA_SAMPLE_INT16 = 0,
    FLACUDA_SAMPLE_INT24 = 1, /* packed in three bytes */
    FLACUDA_SAMPLE_INT32 = 2,
    FLACUDA_SAMPLE_FLOAT32 = 3,
    FLACUDA_SAMPLE_INT8 = 4,
    FLACUDA_SAMPLE_FLOAT64 = 5
} flacuda_sample_type;

typedef struct flacuda_format {
    size_t size;
    uint32_t sample_rate;     /* 1-1048575 Hz */
    uint32_t channels;        /* 1-8 */
    uint32_t bits_per_sample; /* 4 up to the type's width, which 0 means for an integer type */
    flacuda_sample_type sample_type;
    uint32_t planar;       /* non-zero: all of channel 0, then all of channel 1, and so on */
    uint32_t channel_mask; /* WAVE_FORMAT_EXTENSIBLE speaker bits; 0 is FLAC's own layout */
    uint32_t clip;         /* non-zero: a float beyond full scale becomes full scale */
    uint32_t reserved;     /* 0 */
} flacuda_format;

/* In the calls below, NULL `settings` are the defaults and NULL `metadata` is none. */

/* Sets `*bytes` to an output size that is always enough. If encoding would refuse the format,
 * settings, metadata or length, it fails in the same way, and sets 0. */
FLACUDA_API flacuda_status flacuda_encode_bound(const flacuda_format *format,
                                                const flacuda_settings *settings,
                                                const flacuda_metadata *metadata, uint64_t samples,
                                                size_t *bytes);

/* Encodes one buffer to a whole FLAC file in `output`, and sets `*output_bytes`. */
FLACUDA_API flacuda_status flacuda_encode_buffer(flacuda_context *context,
                                                 const flacuda_format *format,
                                                 const flacuda_settings *settings,
                                                 const flacuda_metadata *metadata, const void *pcm,
                                                 uint64_t samples, void *output,
                                                 size_t output_capacity, size_t *output_bytes);

typedef struct flacuda_clip {
    size_t size;
    const void *pcm;
    uint64_t samples;
    uint64_t plane_stride; /* planar: values from one channel to the next; 0 means `samples` */
    const flacuda_metadata *metadata;
    void *output; /* always in host memory */
    size_t output_capacity;
    size_t output_bytes;   /* set by the call */
    flacuda_status status; /* set by the call */
    uint32_t reserved;     /* 0 */
} flacuda_clip;

/* Encodes each clip to a whole FLAC file. A clip that fails does not stop the others; the call
 * returns the status and message of the first that did. */
FLACUDA_API flacuda_status flacuda_encode_batch(flacuda_context *context,
                                                const flacuda_format *format,
                                                const flacuda_settings *settings,
                                                flacuda_clip *clips, size_t count);

/* The same for clips whose `pcm` is in the memory of the context's GPU, in its primary CUDA
 * context. They are read after the work already queued on `cuda_stream` (a CUstream or
 * cudaStream_t), and are free to change once the call returns. Each `pcm` is aligned for its sample
 * type. Only `verify`, the CPU back end, a fallback or a long clip's MD5 copies PCM to the host. */
FLACUDA_API flacuda_status flacuda_encode_device_batch(flacuda_context *context,
                                                       const flacuda_format *format,
                                                       const flacuda_settings *settings,
                                                       flacuda_clip *clips, size_t count,
                                                       void *cuda_stream);

/* ---- Streaming ---------------------------------------------------------------------------- */

/* Callbacks return 0, or anything else to fail the stream. */
typedef struct flacuda_sink {
    size_t size;
    void *user;
    /* Appends to the output. */
    int (*write)(void *user, const void *bytes, size_t count);
    /* Replaces bytes already written, `offset` from the start of the stream. If NULL, the header
     * goes without the MD5, the frame sizes, any seek table and a length not known up front. */
    int (*rewrite)(void *user, uint64_t offset, const void *bytes, size_t count);
} flacuda_sink;

typedef struct flacuda_encoder flacuda_encoder;

#define FLACUDA_UNKNOWN_LENGTH UINT64_MAX

/* `samples` is the exact length to come, or FLACUDA_UNKNOWN_LENGTH. The sink's `user` must
 * outlive the encoder. */
FLACUDA_API flacuda_status flacuda_encoder_open(flacuda_context *context,
                                                const flacuda_format *format,
                                                const flacuda_settings *settings,
                                                const flacuda_metadata *metadata, uint64_t samples,
                                                const flacuda_sink *sink,
                                                flacuda_encoder **encoder);
/* Takes a piece of any size. Frames reach the sink only during writes and the finish, some
 * megabytes at a time unless `max_delay` is set. A failed encoder can only be closed. */
FLACUDA_API flacuda_status flacuda_encoder_write(flacuda_encoder *encoder, const void *pcm,
                                                 size_t samples);
/* The same for a planar format, with a pointer to each channel. */
FLACUDA_API flacuda_status flacuda_encoder_write_planes(flacuda_encoder *encoder,
                                                        const void *const *planes, size_t samples);
/* Writes the last frames and completes the header. */
FLACUDA_API flacuda_status flacuda_encoder_finish(flacuda_encoder *encoder);
/* Frees the encoder, finished or not. NULL is allowed. */
FLACUDA_API void flacuda_encoder_close(flacuda_encoder *encoder);

/* ---- Decoding ----------------------------------------------------------------------------- */

typedef struct flacuda_info {
    size_t size;
    uint64_t samples; /* or FLACUDA_UNKNOWN_LENGTH. A damaged header may claim any number. */
    uint32_t sample_rate, channels, bits_per_sample;
    uint32_t channel_mask; /* as in flacuda_format */
    uint8_t md5[16];       /* all zero if the stream has none */
} flacuda_info;

/* Reads a stream's header, and none of its audio, which need not be there. Unless `metadata` is
 * NULL, it is set to the tags and pictures, in one block to free with flacuda_free(). */
FLACUDA_API flacuda_status flacuda_get_info(const void *flac, size_t flac_bytes, flacuda_info *info,
                                            flacuda_metadata **metadata);
FLACUDA_API flacuda_status flacuda_get_file_info(const char *path, flacuda_info *info,
                                                 flacuda_metadata **metadata);

/* All zero, or NULL, means the defaults. */
typedef struct flacuda_decode_settings {
    size_t size;
    /* Non-zero: the output has one channel, the mean of the stream's. As an integer, the mean is
     * rounded to the nearest (ties to even). */
    uint32_t mono;
    uint32_t trust_frames;      /* non-zero: as FLACUDA_TRUST_FRAMES */
    uint32_t trust_chunk_sizes; /* non-zero: as FLACUDA_TRUST_CHUNK_SIZES */
    uint32_t reserved;          /* 0 */
} flacuda_decode_settings;

/* In the calls below, `format` describes the output, and each value is the one that would encode to
 * the same sample: an integer is right-justified, and a float is divided by 2^(bits - 1).
 *
 * Nothing is resampled. A stream whose rate, channels or depth differ from the format's, or whose
 * depth an integer type cannot hold, fails with FLACUDA_ERROR_FORMAT. A `sample_rate` or
 * `bits_per_sample` of 0 takes any, and so do `channels` of 0 under `mono`. `channel_mask` and
 * `clip` are ignored.
 *
 * The CRC of every frame that is decoded is checked, and so is the MD5 of a whole stream. A small
 * call into host memory runs on the calling thread, unless the back end is FLACUDA_BACKEND_CUDA.
 * Such calls run side by side, but one returns only after any larger call that is under way. */

/* Decodes a whole stream into room for `capacity` samples, and sets `*samples`. It treats that room
 * as flacuda_decode_batch() does. */
FLACUDA_API flacuda_status flacuda_decode_buffer(flacuda_context *context,
                                                 const flacuda_format *format,
                                                 const flacuda_decode_settings *settings,
                                                 const void *flac, size_t flac_bytes, void *pcm,
                                                 uint64_t capacity, uint64_t *samples);

typedef struct flacuda_coded_clip {
    size_t size;
    const void *flac; /* a whole FLAC file, always in host memory */
    size_t flac_bytes;
    const char *path; /* or else, with `flac` NULL, a regular file */
    /* The range to decode, which is cut short at the stream's end. 0 samples means all the rest. */
    uint64_t start, samples;
    void *pcm;
    uint64_t capacity;     /* in samples */
    uint64_t plane_stride; /* planar: values from one channel to the next; 0 means `capacity` */
    char *message; /* may be NULL; if the clip fails, it gets as much of the cause as fits */
    size_t message_capacity;
    /* The rest is set by the call. The format is the stream's, or 0 if it could not be opened. */
    uint64_t output_samples; /* 0 if the clip fails */
    uint32_t sample_rate, channels, bits_per_sample;
    flacuda_status status;
} flacuda_coded_clip;

/* Sets each clip's results as decoding is likely to, so that its output can be sized; it ignores
 * `pcm` and `capacity`. A header alone cannot make `output_samples` large: a length is counted by
 * decoding, unless the last frame agrees with it and it is in proportion to the stream's size. */
FLACUDA_API flacuda_status flacuda_measure_batch(flacuda_context *context,
                                                 const flacuda_decode_settings *settings,
                                                 flacuda_coded_clip *clips, size_t count);

/* Decodes each clip's range, and fills the rest of its capacity with zeros. A clip that fails does
 * not stop the others, and gets all zeros unless its status is FLACUDA_ERROR_ARGUMENT. The call
 * returns the status and message of the first that did. */
FLACUDA_API flacuda_status flacuda_decode_batch(flacuda_context *context,
                                                const flacuda_format *format,
                                                const flacuda_decode_settings *settings,
                                                flacuda_coded_clip *clips, size_t count);

/* The same for clips whose `pcm` is in the memory of the context's GPU, by the rules of
 * flacuda_encode_device_batch(). They are written after the work already queued on `cuda_stream`,
 * and are complete, for every CUDA stream, once the call returns. `auto` always uses the GPU. */
FLACUDA_API flacuda_status flacuda_decode_device_batch(flacuda_context *context,
                                                       const flacuda_format *format,
                                                       const flacuda_decode_settings *settings,
                                                       flacuda_coded_clip *clips, size_t count,
                                                       void *cuda_stream);

/* Memory on the context's GPU, for a program that links nothing from CUDA. Free it before the
 * context is destroyed. Freeing waits for the GPU's queued work, and NULL is allowed. */
FLACUDA_API flacuda_status flacuda_device_allocate(flacuda_context *context, size_t bytes,
                                                   void **memory);
FLACUDA_API void flacuda_device_free(flacuda_context *context, void *memory);

/* ---- Decoding a stream -------------------------------------------------------------------- */

/* Callbacks return 0, or anything else to fail the stream. They run on the calling thread. */
typedef struct flacuda_source {
    size_t size;
    void *user;
    /* Gives from 1 to `capacity` bytes, or none at the end, and sets `*count`. */
    int (*read)(void *user, void *bytes, size_t capacity, size_t *count);
    /* Moves to `offset` from the start of the stream. If NULL, the stream is taken to be live: the
     * decoder reads only a little ahead of the samples that it is asked for. */
    int (*seek)(void *user, uint64_t offset);
    uint64_t bytes; /* the stream's size, which `seek` needs */
} flacuda_source;

/* Decodes on the calling thread, and so needs no context. */
typedef struct flacuda_decoder flacuda_decoder;

/* Reads the header. Here `format->channels` may be 0 too, for the stream's own. The source's `user`
 * must outlive the decoder. */
FLACUDA_API flacuda_status flacuda_decoder_open(const flacuda_format *format,
                                                const flacuda_decode_settings *settings,
                                                const flacuda_source *source,
                                                flacuda_decoder **decoder);
/* As flacuda_get_info(). */
FLACUDA_API flacuda_status flacuda_decoder_get_info(flacuda_decoder *decoder, flacuda_info *info,
                                                    flacuda_metadata **metadata);
/* Gives the next `samples` samples, and sets `*count`, which is smaller only at the end or on a
 * failure. The read that reaches the end checks the length, and the MD5 if no sample was skipped.
 * After a failure, reads repeat it until a seek. Planes are `samples` values apart. */
FLACUDA_API flacuda_status flacuda_decoder_read(flacuda_decoder *decoder, void *pcm, size_t samples,
                                                size_t *count);
/* The same for a planar format, with a pointer to each channel. */
FLACUDA_API flacuda_status flacuda_decoder_read_planes(flacuda_decoder *decoder,
                                                       void *const *planes, size_t samples,
                                                       size_t *count);
/* Makes `sample` the next to be read. Without the source's `seek`, it can only go forward. */
FLACUDA_API flacuda_status flacuda_decoder_seek(flacuda_decoder *decoder, uint64_t sample);
/* NULL is allowed. */
FLACUDA_API void flacuda_decoder_close(flacuda_decoder *decoder);

/* ---- Files -------------------------------------------------------------------------------- */

/* In encoding, an input whose name ends in ".cue" is a cue sheet. It is split into tracks, which
 * are named after their titles and go into the folder of `output`. Each track gets a result. */
typedef struct flacuda_file {
    size_t size;
    const char *input;  /* NULL: standard input */
    const char *output; /* NULL: standard output */
} flacuda_file;

/* Describes input that has no header. */
typedef struct flacuda_raw_format {
    size_t size;
    uint32_t sample_rate, channels, bits_per_sample; /* 8, 16, 24 or 32 bits */
    uint32_t big_endian, is_unsigned;
    uint32_t reserved; /* 0 */
} flacuda_raw_format;

typedef enum flacuda_origin {
    FLACUDA_ORIGIN_NONE = 0, /* the position is not set */
    FLACUDA_ORIGIN_START = 1,
    FLACUDA_ORIGIN_END = 2,  /* counts back from the end */
    FLACUDA_ORIGIN_SKIP = 3, /* counts on from `skip` */
    /* `samples` is a FLACUDA_CUE_POINT in the input's CUESHEET block. For one that is not there,
     * `skip` takes the point before, or the start, and `until` the point after, or the end. */
    FLACUDA_ORIGIN_CUE = 4
} flacuda_origin;

#define FLACUDA_CUE_POINT(track, index) ((uint64_t)(track)*256 + (index))

/* A place in the audio, `samples` plus `seconds` from the origin. It never grows. */
typedef struct flacuda_position {
    uint64_t samples;
    double seconds;
    flacuda_origin origin;
    uint32_t reserved; /* 0 */
} flacuda_position;

/* Later releases may add values, which only new flags will bring. */
typedef enum flacuda_outcome {
    FLACUDA_FILE_ENCODED = 0,
    FLACUDA_FILE_FAILED = 1,
    FLACUDA_FILE_SKIPPED = 2, /* nothing was written; the message says why */
    FLACUDA_FILE_PLANNED = 3, /* a dry run would have done it */
    FLACUDA_FILE_TESTED = 4,  /* it passed FLACUDA_TEST_ONLY */
    FLACUDA_FILE_DECODED = 5,
    FLACUDA_FILE_SALVAGED = 6, /* written under FLACUDA_SALVAGE; `status` tells of the fault */
    FLACUDA_FILE_COPIED = 7    /* it is one of the last `copy_count` */
} flacuda_outcome;

/* What decoding has shown of a FLAC input. */
typedef enum flacuda_health {
    FLACUDA_HEALTH_UNKNOWN = 0, /* it is not FLAC, or was not decoded to its end */
    FLACUDA_HEALTH_SOUND = 1,
    FLACUDA_HEALTH_NO_MD5 = 2, /* every frame is sound, and there is no MD5 to check */
    FLACUDA_HEALTH_CUT_SHORT = 3,
    FLACUDA_HEALTH_DAMAGED = 4,
    FLACUDA_HEALTH_WRONG_MD5 = 5 /* every frame is sound */
} flacuda_health;

/* Samples that are lost, from `start` up to `end`. It never grows. */
typedef struct flacuda_damage {
    uint64_t start, end;
} flacuda_damage;

/* Valid, with its strings, only during the callback. */
typedef struct flacuda_file_result {
    size_t size;
    size_t index; /* in the list of files */
    flacuda_outcome outcome;
    flacuda_status status;
    const char *message; /* the cause of a failure or a skip, without the input's name; or "" */
    const char *const *warnings;
    size_t warning_count;
    uint64_t samples, pcm_bytes, input_bytes, output_bytes;
    uint32_t sample_rate, channels, bits_per_sample;
    uint32_t input_deleted;
    /* The rest is for FLAC inputs. Only a test or a salvage looks past the first damage. */
    const flacuda_damage *damage;
    size_t damage_count;
    flacuda_health health;
    uint32_t reserved;
    uint8_t md5[16];     /* as the input's header states it; all zero if it has none */
    const char *output;  /* as it was given, or the path of a cue sheet's track */
    size_t result_count; /* of the whole call, if it runs to its end */
} flacuda_file_result;

typedef struct flacuda_progress {
    size_t size;
    size_t files_done;
    uint64_t pcm_bytes_done;
    double fraction;   /* an estimate from 0 to 1, or negative if the length is unknown */
    size_t file_count; /* where a cue sheet counts as its tracks */
} flacuda_progress;

enum flacuda_file_flags {
    FLACUDA_OVERWRITE = 1 << 0,
    /* Skips an input whose output exists, is whole and holds its audio. Any other file of that name
     * fails with FLACUDA_ERROR_EXISTS, and is left alone. */
    FLACUDA_SKIP_EXISTING = 1 << 1,
    FLACUDA_CREATE_FOLDERS = 1 << 2, /* those on the way to each output */
    /* Verifies, syncs, then deletes each input, unless anything in it was left behind. An output
     * that exists will do if it holds all that this run would write. */
    FLACUDA_DELETE_INPUT = 1 << 3,
    /* Recompresses FLAC files onto themselves where that makes them smaller or changes their tags,
     * pictures, padding, seek points or a wrong count; ignores `output`. */
    FLACUDA_IN_PLACE = 1 << 4,
    FLACUDA_DRY_RUN = 1 << 5,
    FLACUDA_NO_PRESERVE_MODTIME = 1 << 6, /* nor the permissions */
    FLACUDA_IGNORE_CHUNK_SIZES = 1 << 7,  /* the audio runs up to any closing tags */
    FLACUDA_NO_CHANNEL_MAP = 1 << 8,      /* store no speaker layout */
    FLACUDA_KEEP_FOREIGN_METADATA = 1 << 9,
    FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT = 1 << 10,
    FLACUDA_WARNINGS_AS_ERRORS = 1 << 11,
    FLACUDA_TEST_ONLY = 1 << 12, /* decode FLAC inputs and check their MD5; write nothing */
    /* Set these two to use `metadata`'s seek rules or padding in place of the defaults: those
     * that a FLAC input had, or else a point every 10 s and 8 KiB. */
    FLACUDA_CUSTOM_SEEK_TABLE = 1 << 13,
    FLACUDA_CUSTOM_PADDING = 1 << 14,
    /* Limits FLACUDA_OVERWRITE to FLAC files whose MD5 shows that they hold the same audio. */
    FLACUDA_ONLY_SAME_AUDIO = 1 << 15,
    /* The audio ends where the header says, and unknown bytes after it are left out. */
    FLACUDA_TRUST_CHUNK_SIZES = 1 << 16,
    /* A FLAC input's audio is what its frames hold, whatever length and MD5 its header states. */
    FLACUDA_TRUST_FRAMES = 1 << 17,
    /* Writes the output of a damaged FLAC input all the same, with silence for what is lost. The
     * file still counts as failed, and its input is never deleted or replaced. */
    FLACUDA_SALVAGE = 1 << 18,
    /* In decoding, libFLAC decodes each frame too, and must agree. In encoding, it sets `verify`.
     */
    FLACUDA_VERIFY = 1 << 19,
    /* Writes Ogg FLAC, which has no seek table. FLACUDA_IN_PLACE keeps each file's container. */
    FLACUDA_OGG = 1 << 20,
    /* An Ogg output gets `serial_number` plus its index, not a hash of its start. In decoding and
     * testing, only the Ogg stream with that number is read, not every link of a chain. */
    FLACUDA_CUSTOM_SERIAL_NUMBER = 1 << 21,
    FLACUDA_ONLY_SMALLER = 1 << 22, /* a file fails if its output is no smaller than its input */
    /* Replaces an output whose input has changed in its audio or tags, and skips the rest. It never
     * replaces one that is newer than its input, nor, without FLACUDA_OVERWRITE, any but FLAC. It
     * is only for encoding, and does not go with deleting, skipping existing files or in place. */
    FLACUDA_UPDATE = 1 << 23,
    /* Splits an input that has a cue sheet in it, as if it were that sheet. */
    FLACUDA_SPLIT = 1 << 24,
    /* Writes ReplayGain's tags, by EBU R128 at -18 LUFS. No file of an album appears until all are
     * finished, and if one fails they all do. It does not go with Ogg output. */
    FLACUDA_REPLAY_GAIN = 1 << 25,
    FLACUDA_NO_CUED_SEEK_POINTS = 1 << 26 /* otherwise each index of `cue_sheet` gets one */
};

/* What flacuda_decode_files() writes. WAV of any kind becomes RF64 where it would pass 4 GiB. */
typedef enum flacuda_container {
    FLACUDA_CONTAINER_DEFAULT = 0,        /* WAV, or the original's where that is restored */
    FLACUDA_CONTAINER_WAV = 1,            /* with WAVE_FORMAT_EXTENSIBLE where the audio needs it */
    FLACUDA_CONTAINER_LEGACY_WAV = 2,     /* never with it */
    FLACUDA_CONTAINER_EXTENSIBLE_WAV = 3, /* always with it */
    FLACUDA_CONTAINER_RF64 = 4,
    FLACUDA_CONTAINER_WAVE64 = 5,
    FLACUDA_CONTAINER_AIFF = 6,
    FLACUDA_CONTAINER_AIFC = 7,      /* AIFF-C, big-endian */
    FLACUDA_CONTAINER_AIFC_SOWT = 8, /* AIFF-C, little-endian */
    FLACUDA_CONTAINER_RAW = 9        /* no header; each value is at the top of its whole bytes */
} flacuda_container;

typedef struct flacuda_file_options {
    size_t size;
    uint64_t flags; /* from flacuda_file_flags */
    /* May be NULL. Its tags replace an input's values of the same name, unless they are empty; its
     * pictures are added. */
    const flacuda_metadata *metadata;
    const flacuda_raw_format *raw; /* NULL: inputs have headers */
    flacuda_position skip, until;
    void *user;
    /* Each may be NULL. A non-zero return ends the run with FLACUDA_ERROR_CALLBACK. */
    int (*on_result)(void *user, const flacuda_file_result *result);
    int (*on_progress)(void *user, const flacuda_progress *progress);
    /* The character set of the inputs' text where they state none, as iconv names it. NULL: UTF-8,
     * or Windows-1252 for what ID3 calls Latin-1. */
    const char *charset;
    /* The next three are for flacuda_decode_files(). */
    flacuda_container container;
    uint32_t raw_big_endian, raw_is_unsigned; /* for FLACUDA_CONTAINER_RAW */
    uint32_t reserved;                        /* 0 */
    /* For both calls. The last `copy_count` files are copied as they are, and never deleted. */
    size_t copy_count;
    uint64_t serial_number; /* below 2^32; for FLACUDA_CUSTOM_SERIAL_NUMBER */
    const char *cue_sheet;  /* for encoding: a sheet to store as a CUESHEET block, or NULL */
    /* For FLACUDA_REPLAY_GAIN: a name for each file's album, or NULL if all are one. The files
     * whose name is NULL are one too. A cue sheet is always an album of its own. */
    const char *const *albums;
} flacuda_file_options;

/* Encodes many files at once, as far as half of the process's free descriptors allow. Each output
 * appears complete or not at all. A file that fails does not stop the others; the call returns the
 * status and message of the first that did. Files that a cancel cuts short or never reaches get no
 * result. `options` may be NULL. */
FLACUDA_API flacuda_status flacuda_encode_files(flacuda_context *context,
                                                const flacuda_settings *settings,
                                                const flacuda_file_options *options,
                                                const flacuda_file *files, size_t count);

/* Decodes many FLAC files at once, by the same rules. Tags and pictures are not written, so
 * FLACUDA_DELETE_INPUT keeps an input that has any. With either flag for foreign metadata, the
 * output is the original file, byte for byte, and `container` must not name another kind.
 * `metadata` and `raw` must be NULL, and FLACUDA_IN_PLACE and FLACUDA_ONLY_SAME_AUDIO unset. */
FLACUDA_API flacuda_status flacuda_decode_files(flacuda_context *context,
                                                const flacuda_file_options *options,
                                                const flacuda_file *files, size_t count);

/* Sets `*container` to that of the original that a FLAC file's foreign metadata would restore, so
 * that the output can be named. If there is none, or the call fails, it is the default, 0. */
FLACUDA_API flacuda_status flacuda_get_original_container(const char *path,
                                                          flacuda_container *container);

#ifdef __cplusplus
}
#endif

#endif
