// Folds values onto the elements that their indices name. One thread does it, which keeps the input's order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "streamdsl/cpu/inline_operator.hpp"
#include "streamdsl/cpu/reader.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, const ir::Program* Code>
[[gnu::noinline]] void scatter_block(const std::uint32_t* indices, const T* values, std::int64_t count,
                                     const OperatorInfo& op, const Region& out) {
  ScalarOperator<T, Code> combine(op);
  T* const elements = host_pointer<T>(out.address);
  const std::int64_t extent = out.extents[0];
  const std::int64_t stride = out.strides[0];
  const bool cached = out.span() * out.element_size <= tuning::cached_scatter_bytes;
  const std::int64_t prefetched = cached ? 0 : count - tuning::scatter_lookahead;
  for (std::int64_t item = 0; item < count; ++item) {
    if (item < prefetched) {
      __builtin_prefetch(elements + least(indices[item + tuning::scatter_lookahead], extent - 1) * stride, 1);
    }
    if (indices[item] < extent) {
      T& element = elements[indices[item] * stride];
      combine(element, element, values[item]);
    }
  }
}

// The indices are uint32, and those past the end of `out` are dropped. Neither source may read `out`.
template <Storable T, const ir::Program* Code>
void scatter(const Launch& indices, const Launch& values, const OperatorInfo& op, const Region& out) {
  const Reader index_reader(indices);
  const Reader value_reader(values);
  const std::int64_t total = index_reader.count();
  const std::int64_t block = least(total, elements_in(tuning::block_bytes, most(sizeof(T), sizeof(std::uint32_t))));
  const Scratch scratch(most(index_reader.scratch_bytes(), value_reader.scratch_bytes()));
  const Scratch index_block(room_for(block, sizeof(std::uint32_t)));
  const Scratch value_block(room_for(block, sizeof(T)));
  for (std::int64_t first = 0; first < total; first += block) {
    const std::int64_t count = least(block, total - first);
    const std::byte* const places = index_reader.read(first, count, scratch.data(), index_block.data());
    const std::byte* const operands = value_reader.read(first, count, scratch.data(), value_block.data());
    scatter_block<T, Code>(reinterpret_cast<const std::uint32_t*>(places), reinterpret_cast<const T*>(operands), count,
                           op, out);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
