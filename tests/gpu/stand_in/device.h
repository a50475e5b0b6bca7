// A stand-in for libcuda.so.1 or nvcuda.dll that runs our kernels on the CPU. It has one device,
// whose CUDA streams put off their work until somebody waits for it, so that a missing wait shows.
//
// FLACUDA_STAND_IN, read whenever CUDA is started and no context is held, makes it act out a fault:
//   old_driver, no_device, old_card, busy, prohibited, no_pinning
//   memory=N   the device has N bytes
//   pin=N      the host is out of memory from the Nth request to pin some, counting from 1
//   launch=N   the Nth launch fails, and so does every call after it
//   sync=N     the same for the Nth wait for a CUDA stream or an event
//   call=N     the same for the Nth call of any kind in the context
//   download=N the same for the Nth byte that is copied to the host
//   flip=N     the Nth large copy to the host has a wrong bit, and nothing fails
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "gpu/driver.h"
#include "memory.h"
#include "system.h"

#define EXPORT(name, suffix, parameters) extern "C" EXPORTED CUresult name##suffix parameters;
CUDA_CALLS(EXPORT)

struct CUstream_st {
    std::deque<std::function<void()>> pending;
    uint64_t finished = 0;
};

struct Fault {
    std::string kind;
    uint64_t number = 0;
};

// The device and its primary context.
struct CUctx_st {
    Fault fault;
    uint64_t counted = 0;
    CUresult sticky_error = CUDA_SUCCESS;
    unsigned retained = 0, events = 0;
    DeviceMemory memory;
    RangeSet pinned;
    CUstream_st default_stream;
    std::set<CUstream> streams;

    // Counts towards a fault of this kind, and returns the context's state.
    CUresult count(const char *kind, uint64_t amount = 1);
    // Does a CUDA stream's work until it has finished so many operations, or all of them.
    void run(CUstream stream, uint64_t until = UINT64_MAX);
    void run_all();
};

extern CUctx_st device;

// Holds the driver's one lock through a call that needs a current context.
class Call {
  public:
    Call();
    CUresult result;

  private:
    std::lock_guard<std::mutex> lock;
};
