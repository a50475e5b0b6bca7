#include "memory.h"

#include <algorithm>
#include <cstring>

#include "base/portable.h"
#include "misuse.h"
#include "system.h"

bool RangeSet::add(Range range) {
    const auto next = bytes_by_start.lower_bound(range.start);
    if (find(range.start) ||
        (next != bytes_by_start.end() && next->first < range.start + range.bytes))
        return false;
    bytes_by_start[range.start] = range.bytes;
    return true;
}

Range RangeSet::remove(uintptr_t start) {
    const auto node = bytes_by_start.extract(start);
    require(!node.empty(), "freeing or unpinning memory that the driver does not hold");
    return {start, node.mapped()};
}

std::optional<Range> RangeSet::find(uintptr_t start, size_t bytes) const {
    auto entry = bytes_by_start.upper_bound(start);
    if (entry == bytes_by_start.begin())
        return {};
    --entry;
    if (start + bytes > entry->first + entry->second)
        return {};
    return Range{entry->first, entry->second};
}

namespace {

constexpr size_t ALIGNMENT = 256; // as cuMemAlloc's
constexpr char GARBAGE = '\xA7';
const size_t page_bytes = system_page_bytes();

// The whole pages around an allocation, which ends within ALIGNMENT of their end.
struct Pages {
    explicit Pages(Range range)
        : start(reinterpret_cast<char *>(range.start / page_bytes * page_bytes)),
          bytes(ROUND_UP(range.bytes, page_bytes)) {
    }
    char *start;
    size_t bytes;
};

bool is_garbage(const char *from, const char *to) {
    return std::all_of(from, to, [](char byte) { return byte == GARBAGE; });
}

} // namespace

uintptr_t DeviceMemory::allocate(size_t bytes) {
    const size_t usable = ROUND_UP(bytes, page_bytes);
    char *pages = map_pages(usable + page_bytes);
    if (!pages)
        return 0;
    std::memset(pages, GARBAGE, usable);
    protect_pages(pages, usable + page_bytes, Access::NONE);
    const uintptr_t start =
        reinterpret_cast<uintptr_t>(pages) + usable - ROUND_UP(bytes, ALIGNMENT);
    allocations.add({start, bytes});
    used_bytes += bytes;
    return start;
}

void DeviceMemory::free(uintptr_t start) {
    const Range range = allocations.remove(start);
    const Pages pages(range);
    const char *first = reinterpret_cast<char *>(start);
    protect_pages(pages.start, pages.bytes, Access::READ);
    require(is_garbage(pages.start, first) &&
                is_garbage(first + range.bytes, pages.start + pages.bytes),
            "a kernel wrote outside its device memory");
    unmap_pages(pages.start, pages.bytes + page_bytes);
    used_bytes -= range.bytes;
}

void DeviceMemory::set_accessible(bool accessible) {
    for (const auto &[start, bytes] : allocations.bytes_by_start) {
        const Pages pages({start, bytes});
        protect_pages(pages.start, pages.bytes, accessible ? Access::READ_AND_WRITE : Access::NONE);
    }
}
