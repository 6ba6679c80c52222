// The loops of a reduction along an axis that have the operator inlined.
#pragma once

#include "streamdsl/algorithm/common/fold_line.hpp"
#include "streamdsl/backend/primitive.hpp"

namespace streamdsl::detail::cpu {

// Neighbouring segments of equal length, side by side in memory.
struct Segments {
  const std::byte* elements;
  std::int64_t count;
  std::int64_t rows;
  std::int64_t width;
};

struct AxisLoops {
  void (*fold_serially)(const OperatorInfo& op, const Segments& segments, std::byte* out);
  CombineEach combine_each;
  FoldLine fold_line;  // It may be null.
};

void reduce_blocks_with(const AxisLoops& loops, Backend& backend, const Launch& source, const OperatorInfo& op,
                        const Written& out, const KernelInfo* copy);

STREAMDSL_DETAIL_COLD inline void fold_serially_slowly(const OperatorInfo& op, const Segments& segments,
                                                       std::byte* out) {
  const std::int64_t row_bytes = segments.width * op.element_size();
  for (std::int64_t segment = 0; segment < segments.count; ++segment, out += row_bytes) {
    const std::byte* const rows = segments.elements + segment * segments.rows * row_bytes;
    std::memmove(out, rows, static_cast<std::size_t>(row_bytes));
    for (std::int64_t offset = row_bytes; offset < segments.rows * row_bytes; offset += op.element_size()) {
      interpret_operator(op, out + offset % row_bytes, out + offset % row_bytes, rows + offset);
    }
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Storable T, const ir::Program* Code>
void fold_serially(const OperatorInfo& op, const Segments& segments, std::byte* out) {
  ScalarOperator<T, Code> combine(op);
  const std::int64_t width = segments.width;
  const std::int64_t length = segments.rows * width;
  const T* elements = reinterpret_cast<const T*>(segments.elements);
  T* results = reinterpret_cast<T*>(out);
  // The loops below would spend longer starting than folding a pair.
  if constexpr (Scalar<T>) {
    if (length == 2 && width == 1) {
      for (std::int64_t pair = 0, count = segments.count; pair < count; ++pair) {
        combine(results[pair], elements[2 * pair], elements[2 * pair + 1]);
      }
      return;
    }
  }
  for (const T* const end = elements + segments.count * length; elements != end; elements += length) {
    for (std::int64_t column = 0; column < width; ++column) {
      T folded = elements[column];
      for (std::int64_t item = column + width; item < length; item += width) {
        combine(folded, folded, elements[item]);
      }
      *results++ = folded;
    }
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, class Operator>
void reduce_blocks(Backend& backend, const Launch& source, const OperatorInfo& op, const Written& out,
                   const KernelInfo* copy) {
  constexpr const ir::Program* code = BoundOperator<T, Operator>::code;
  reduce_blocks_with({native_or<&fold_serially<T, code>, &fold_serially_slowly>(), each_combiner<T, code>(),
                      line_folder<T, Operator>()},
                     backend, source, op, out, copy);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
