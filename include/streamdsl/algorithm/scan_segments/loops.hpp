// The loops of a scan in segments, which have the operator inlined.
#pragma once

#include "streamdsl/algorithm/scan/loops.hpp"

namespace streamdsl::detail::cpu {

struct SegmentLoops : ScanLoops {
  // Scans a few elements, after the initial value unless that is null.
  void (*scan_few)(const OperatorInfo& op, const void* init, const std::byte* elements, std::byte* local,
                   std::int64_t count);
};

// A segment starts at each of the `keys` that passes `starts_run`. If both are null, one starts every `period`
// elements.
void scan_segments_with(const SegmentLoops& loops, const Launch& source, const OperatorInfo& op, const Launch* keys,
                        const OperatorInfo* starts_run, std::int64_t period, const Written& out, bool inclusive);

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Storable T, const ir::Program* Code>
void scan_few(const OperatorInfo& op, const void* init, const std::byte* elements, std::byte* local,
              std::int64_t count) {
  ScalarOperator<T, Code> combine(op);
  const T* const from = reinterpret_cast<const T*>(elements);
  T* const to = reinterpret_cast<T*>(local);
  T running = init != nullptr ? *static_cast<const T*>(init) : from[0];
  to[0] = running;
  for (std::int64_t item = init != nullptr ? 0 : 1; item < count; ++item) {
    combine(running, running, from[item]);
    to[item] = running;
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, const ir::Program* Code>
SegmentLoops segment_loops() {
  return {scan_loops<T, Code>(), native_or<&scan_few<T, Code>, &scan_slowly>()};
}

template <Storable T, const ir::Program* Code>
void scan_by_key(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, const Launch& keys,
                 const OperatorInfo& starts_run, const Written& out, bool inclusive) {
  scan_segments_with(segment_loops<T, Code>(), source, op, &keys, &starts_run, 0, out, inclusive);
}

template <Storable T, const ir::Program* Code>
void scan_rows(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, const Written& out,
               std::int64_t length, bool inclusive) {
  scan_segments_with(segment_loops<T, Code>(), source, op, nullptr, nullptr, length, out, inclusive);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/scan_segments/cpu.hpp"
#endif
