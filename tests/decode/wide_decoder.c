#include "wide_decoder.h"

#define WIDTH 8
#define decode_batch_plain decode_batch_wide
#define cpu_decode wide_decode
#define cpu_decoder_create unused_create
#define cpu_decoder_destroy unused_destroy
#define cpu_decoder_bytes unused_bytes

#include "decode/cpu/decoder.c"   // NOLINT(bugprone-suspicious-include)
#include "decode/cpu/isa_plain.c" // NOLINT(bugprone-suspicious-include)
