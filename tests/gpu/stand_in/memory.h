// The memory that the device can reach. Device memory starts as garbage, ends at a guard page, and
// is out of the host's reach except while the device works.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

struct Range {
    uintptr_t start;
    size_t bytes;
};

class RangeSet {
  public:
    // False if it overlaps another.
    bool add(Range range);
    Range remove(uintptr_t start);
    // The range that holds all of these bytes.
    std::optional<Range> find(uintptr_t start, size_t bytes = 1) const;

    std::map<uintptr_t, size_t> bytes_by_start;
};

class DeviceMemory {
  public:
    uintptr_t allocate(size_t bytes);
    void free(uintptr_t start);
    void set_accessible(bool accessible);

    RangeSet allocations;
    size_t used_bytes = 0;
};
