// Defines a kernel in several variants, each with a constant that its loops depend on.
// src/gpu/kernel_table.h lists the variants, and src/gpu/encode_launch.c chooses among them.
#pragma once

#include "encode/model/pass.h"
#include "warp.cuh"

// From a function `name`<ORDER>(pass), defines a kernel for each analysis order, so that its loops
// have constant bounds and its arrays can be registers.
#define KERNEL_OF_ORDER(name, order)                                                               \
    KERNEL __launch_bounds__(GROUP) name##_##order(const pass pass) {                              \
        name<order>(pass);                                                                         \
    }
#define KERNELS_TO_ORDER_12(name)                                                                  \
    KERNEL_OF_ORDER(name, 4) KERNEL_OF_ORDER(name, 8) KERNEL_OF_ORDER(name, 12)
#define KERNELS_BY_ORDER(name) KERNELS_TO_ORDER_12(name) KERNEL_OF_ORDER(name, 32)

// The order to give a solver that a team runs. Order 32 is hidden from the compiler, since a warp
// gains nothing from unrolled loops.
template <int ORDER> PORTABLE int team_order(const pass &pass) {
    return ORDER <= QUICK_ORDER ? ORDER : (int)pass.plan.analysis_order;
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
