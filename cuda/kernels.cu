// Every kernel, as one translation unit: the library embeds and loads a single module.
// src/gpu/kernel_table.h lists them for the host.
#include "check/frames.cu"
#include "encode/autocorrelation.cu"
#include "encode/bit_writer.cu"
#include "encode/crc.cu"
#include "encode/gradient.cu"
#include "encode/lpc.cu"
#include "encode/measure.cu"
#include "encode/pack.cu"
#include "encode/quantize.cu"
#include "encode/select_signals.cu"
#include "encode/split.cu"
#include "encode/unpack.cu"
#include "pcm/import.cu"
#include "pcm/md5.cu"

#include "decode/kernels.cu"
