#include "decode/cpu/stages.h"

void decode_batch_avx512(struct batch *batch, uint8_t *pcm) {
    run_stages(batch, pcm);
}
