// Defines a kernel in several variants, each with a constant that its loops depend on.
// src/gpu/kernel_table.h lists the variants, and src/gpu/encode_launch.c chooses among them.
#pragma once

#include "encode/model/pass.h"
#include "warp.cuh"

// From a function `name`(pass, order), defines `name`_12, whose loops have constant bounds, and
// `name`_any for the other orders.
#define KERNELS_BY_ORDER(name)                                                                     \
    KERNEL __launch_bounds__(GROUP) name##_12(const pass pass) {                                   \
        name(pass, QUICK_ORDER);                                                                   \
    }                                                                                              \
    KERNEL __launch_bounds__(GROUP) name##_any(const pass pass) {                                  \
        name(pass, (int)pass.plan.analysis_order);                                                 \
    }

// From a function `name`<BITS>(pass), defines `name`_16, _31 and _32, for audio of up to so many
// bits. `groups_16` and `groups_31` are how many groups must fit a multiprocessor at once: they
// limit the registers, so that enough warps are resident to hide the loads.
#define KERNELS_BY_DEPTH(name, groups_16, groups_31)                                               \
    KERNEL __launch_bounds__(GROUP, groups_16) name##_16(const pass pass) {                        \
        name<16>(pass);                                                                            \
    }                                                                                              \
    KERNEL __launch_bounds__(GROUP, groups_31) name##_31(const pass pass) {                        \
        name<31>(pass);                                                                            \
    }                                                                                              \
    KERNEL __launch_bounds__(GROUP) name##_32(const pass pass) {                                   \
        name<32>(pass);                                                                            \
    }
