// The CUDA driver, loaded at run time, so that neither building nor running needs it.
#pragma once

#include "base/failure.h"
#include "gpu/driver_calls.h"

typedef unsigned CUresult, CUdevice_attribute, CUpointer_attribute;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;

#define CUDA_ENUMERATOR(name, value) name = (value),
enum { CUDA_CONSTANTS(CUDA_ENUMERATOR) };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration.
#define CUDA_MEMBER(name, suffix, parameters) CUresult(*name) parameters;
struct cuda_driver {
    CUDA_CALLS(CUDA_MEMBER)
    int cuda_major, cuda_minor; // the latest version that it supports
};

// Loads and starts a driver that supports at least this major version of CUDA.
bool driver_start(struct cuda_driver *driver, int cuda_major, struct failure *failure);

// True for CUDA_SUCCESS. Otherwise says, with a remedy, why `action` failed.
bool driver_check(const struct cuda_driver *driver, CUresult result, const char *action,
                  struct failure *failure);
