// The loop of a scatter, which has the operator inlined.
#pragma once

#include "streamdsl/algorithm/scatter/accumulation.hpp"
#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/native/inline_operator.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t cached_scatter_bytes = 1 << 20;  // A larger output is prefetched,
inline constexpr std::int64_t scatter_lookahead = 32;          // this many elements ahead.
inline constexpr int batched_scatter_cost = 6;                 // Two operations, and the elements' own.
}  // namespace tuning

using ScatterLoop = void (*)(const std::uint32_t* indices, const std::byte* values, std::int64_t count,
                             const OperatorInfo& op, const Region& out);

// Both sources take the indices as parameter 1, and then the values. Where either is just a stream, of 32-bit integers
// or of the operator's type, that stream may stand in for its source.
struct ScatterStreams {
  bool indices = false;
  bool values = false;
};

void scatter_with(Backend& backend, ScatterLoop loop, const Launch& indices, const Launch& values,
                  ScatterStreams streams, const OperatorInfo& op, const Region& out, const Accumulation& how);

STREAMDSL_DETAIL_COLD inline void scatter_slowly(const std::uint32_t* indices, const std::byte* values,
                                                 std::int64_t count, const OperatorInfo& op, const Region& out) {
  for (std::int64_t item = 0; item < count; ++item) {
    if (indices[item] < out.extents[0]) {
      void* const element = host_pointer<void>(out.address_of({1, {indices[item]}}));
      interpret_operator(op, element, element, values + item * out.element_size);
    }
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

// How many of the indices fill vectors, if all of those are below `extent`, and otherwise 0.
inline std::int64_t count_inside(const std::uint32_t* indices, std::int64_t count, std::int64_t extent) {
  Pack<std::uint32_t> highest{};
  std::int64_t item = 0;
  for (; item + lanes <= count; item += lanes) {
    highest = compute<Op::max, std::uint32_t>(
        highest, load<Pack<std::uint32_t>>(reinterpret_cast<const std::byte*>(indices + item)));
  }
  return any(Mask(highest >= static_cast<std::uint32_t>(extent))) ? 0 : item;
}

template <Storable T, const ir::Program* Code>
void scatter_block(const std::uint32_t* indices, const std::byte* operands, std::int64_t count, const OperatorInfo& op,
                   const Region& out) {
  ScalarOperator<T, Code> combine(op);
  const T* const values = reinterpret_cast<const T*>(operands);
  T* const elements = host_pointer<T>(out.address);
  const std::int64_t extent = out.extents[0];
  const std::int64_t stride = out.strides[0];
  // Not span(), which is cold: g++ would take the loops for cold too.
  const bool cached = extent * most(stride, -stride) * out.element_size <= tuning::cached_scatter_bytes;
  const std::int64_t prefetched = cached ? 0 : count - tuning::scatter_lookahead;
  std::int64_t item = 0;
  // An update may wait until the places of those before it are known, so a few indices are read ahead.
  if constexpr (Scalar<T> && ir::profile_of(*Code).cost <= tuning::batched_scatter_cost) {
    constexpr int batch = 8;
    const std::int64_t checked = cached && stride == 1 ? count_inside(indices, count, extent) : 0;
    for (; item + batch <= checked; item += batch) {
      std::uint32_t places[batch];
#pragma GCC unroll 8
      for (int each = 0; each < batch; ++each) {
        places[each] = indices[item + each];
      }
#pragma GCC unroll 8
      for (int each = 0; each < batch; ++each) {
        combine(elements[places[each]], elements[places[each]], values[item + each]);
      }
    }
  }
  for (; item < count; ++item) {
    if (item < prefetched) {
      __builtin_prefetch(elements + least(indices[item + tuning::scatter_lookahead], extent - 1) * stride, 1);
    }
    if (indices[item] < extent) {
      T& element = elements[indices[item] * stride];
      combine(element, element, values[item]);
    }
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, const ir::Program* Code, ScatterStreams Streams>
void scatter(Backend& backend, const Launch& indices, const Launch& values, const OperatorInfo& op,
             const Written& out) {
  scatter_with(backend, native_or<&scatter_block<T, Code>, &scatter_slowly>(), indices, values, Streams, op, out.region,
               {});
}

template <Storable T, const ir::Program* Code, ScatterStreams Streams>
void scatter_freely(Backend& backend, const Launch& indices, const Launch& values, const OperatorInfo& op,
                    const Written& out, const Launch& /*entries*/, Accumulation how) {
  scatter_with(backend, native_or<&scatter_block<T, Code>, &scatter_slowly>(), indices, values, Streams, op, out.region,
               how);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
