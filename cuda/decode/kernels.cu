// The decoder's kernels, in the order in which they run.
#include "locate.cu"

#include "decode.cu"

#include "judge.cu"

#include "pcm/export.cu"
