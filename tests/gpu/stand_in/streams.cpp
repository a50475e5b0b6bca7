// The calls that queue work or wait for it.
#include <chrono>
#include <cstring>
#include <memory>
#include <vector>

#include "device.h"
#include "grid.h"
#include "kernels.h"
#include "misuse.h"

using Clock = std::chrono::steady_clock;

struct CUevent_st {
    unsigned flags;
    CUstream stream = nullptr;
    uint64_t position = 0;
    std::shared_ptr<std::optional<Clock::time_point>> time{}; // null until it is recorded
};

namespace {

CUstream resolve(CUstream stream) {
    const uintptr_t last_default_handle = 2; // after NULL: CU_STREAM_LEGACY, CU_STREAM_PER_THREAD
    if (reinterpret_cast<uintptr_t>(stream) <= last_default_handle)
        return &device.default_stream;
    require(device.streams.count(stream) != 0, "no such stream");
    return stream;
}

CUresult enqueue(CUstream stream, std::function<void()> work) {
    if (device.sticky_error == CUDA_SUCCESS)
        resolve(stream)->pending.push_back(std::move(work));
    return device.sticky_error;
}

void *device_bytes(CUdeviceptr start, size_t bytes) {
    require(bytes == 0 || device.memory.allocations.find(start, bytes) ||
                device.pinned.find(start, bytes),
            "a copy or fill runs outside its device memory");
    return reinterpret_cast<void *>(start);
}

bool is_pinned(const void *memory, size_t bytes) {
    const auto start = reinterpret_cast<uintptr_t>(memory);
    const bool pinned = device.pinned.find(start).has_value();
    require(!pinned || device.pinned.find(start, bytes), "a copy runs outside its pinned memory");
    return pinned;
}

CUresult enqueue_copy(CUstream stream, void *to, const void *from, size_t bytes) {
    return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

} // namespace

// After a failure, queued work is lost.
void CUctx_st::run(CUstream stream, uint64_t until) {
    if (stream->pending.empty())
        return;
    memory.set_accessible(true);
    for (; !stream->pending.empty() && stream->finished < until; stream->finished++) {
        if (sticky_error == CUDA_SUCCESS)
            stream->pending.front()();
        stream->pending.pop_front();
    }
    memory.set_accessible(false);
}

void CUctx_st::run_all() {
    run(&default_stream);
    for (CUstream stream : streams)
        run(stream);
}

CUresult cuStreamCreate(CUstream *stream, unsigned) {
    const Call call;
    if (call.result == CUDA_SUCCESS)
        device.streams.insert(*stream = new CUstream_st);
    return call.result;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    const Call call;
    require(device.streams.erase(stream) != 0, "no such stream");
    device.run(stream);
    delete stream;
    return call.result;
}

CUresult cuStreamSynchronize(CUstream stream) {
    const Call call;
    const CUresult result = device.count("sync");
    device.run(resolve(stream));
    return result;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    const Call call;
    if (call.result == CUDA_SUCCESS) {
        *event = new CUevent_st{flags};
        device.events++;
    }
    return call.result;
}

CUresult cuEventDestroy_v2(CUevent event) {
    const Call call;
    require(event != nullptr, "no such event");
    delete event;
    device.events--;
    return call.result;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    const Call call;
    event->stream = resolve(stream);
    event->position = event->stream->finished + event->stream->pending.size() + 1;
    event->time = std::make_shared<std::optional<Clock::time_point>>();
    return enqueue(stream, [time = event->time] { *time = Clock::now(); });
}

CUresult cuEventSynchronize(CUevent event) {
    const Call call;
    const CUresult result = device.count("sync");
    if (result == CUDA_SUCCESS && event->time && !*event->time)
        device.run(event->stream, event->position);
    return result;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    const Call call;
    if (call.result != CUDA_SUCCESS)
        return call.result;
    for (CUevent event : {start, end})
        require(!(event->flags & CU_EVENT_DISABLE_TIMING) && event->time && *event->time,
                "cuEventElapsedTime of an event that has no time, or none yet");
    *milliseconds = std::chrono::duration<float, std::milli>(**end->time - **start->time).count();
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **) {
    const Call call;
    require(grid_x > 0 && grid_x <= INT32_MAX && block_x > 0 && block_x <= MAX_BLOCK_THREADS,
            "a launch's size is out of range");
    require(grid_y * grid_z * block_y * block_z == 1 && shared_bytes == 0,
            "only one dimension and static shared memory are supported");
    device.count("launch");
    return enqueue(
        stream, [=, kernel = function->bind(arguments[0])] { run_grid(grid_x, block_x, kernel); });
}

// Pageable memory is read before the call returns.
CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    const Call call;
    void *target = device_bytes(to, bytes);
    if (is_pinned(from, bytes))
        return enqueue_copy(stream, target, from, bytes);
    const char *first = static_cast<const char *>(from);
    return enqueue(stream, [=, copy = std::vector<char>(first, first + bytes)] {
        std::memcpy(target, copy.data(), bytes);
    });
}

// A copy to pageable memory is complete when the call returns.
CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    const Call call;
    device.count("download", bytes);
    const CUresult result = enqueue_copy(stream, to, device_bytes(from, bytes), bytes);
    if (device.fault.kind == "flip" && bytes > 4096 && ++device.counted == device.fault.number)
        enqueue(stream, [=] { static_cast<char *>(to)[1000] ^= 1; });
    if (!is_pinned(to, bytes))
        device.run(resolve(stream));
    return result;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    const Call call;
    return enqueue_copy(stream, device_bytes(to, bytes), device_bytes(from, bytes), bytes);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
    const Call call;
    return enqueue(stream,
                   [=, target = device_bytes(to, bytes)] { std::memset(target, value, bytes); });
}
