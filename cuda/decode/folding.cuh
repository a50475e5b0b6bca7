// Residuals pass from parsing to prediction as Rice codes hold them, with the sign in the lowest
// bit, because the warp that predicts has the more time to spare.
#pragma once

#include <type_traits>

#include "warp.cuh"

namespace decoder {

template <class Value> PORTABLE std::make_unsigned_t<Value> fold(Value value) {
    return (std::make_unsigned_t<Value>)value << 1 ^ -(std::make_unsigned_t<Value>)(value < 0);
}

template <class Value> PORTABLE Value unfold(Value folded) {
    return (Value)((std::make_unsigned_t<Value>)folded >> 1) ^ -(folded & 1);
}

} // namespace decoder
