// Gives one result for each run of equal keys.
#pragma once

#include <utility>

#include "streamdsl/algorithm/reduce_segments/loops.hpp"
#include "streamdsl/algorithm/scan_segments/operands.hpp"

namespace streamdsl {
namespace detail {

// The Answer of these primitives, which count the runs before they allocate. There are some keys, and `add` adds
// uint32.
struct RunResults {
  Window keys;
  Window totals;
};

namespace vulkan {
void unique(Runtime& runtime, const Launch& keys, const OperatorInfo& starts_run, const OperatorInfo& add,
            Answer results);
void reduce_by_key(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Launch& keys,
                   const OperatorInfo& starts_run, const OperatorInfo& add, Answer results);
}  // namespace vulkan

namespace cpu {
void unique(Backend& backend, const Launch& keys, const OperatorInfo& starts_run, const OperatorInfo& add,
            Answer results);
void reduce_by_key_with(FoldFew fold_few, Backend& backend, const Launch& source, const OperatorInfo& op,
                        const Launch& keys, const OperatorInfo& starts_run, RunResults& results);

inline namespace STREAMDSL_DETAIL_ISA {
template <Storable T, const ir::Program* Code>
void reduce_by_key(Backend& backend, const Launch& source, const OperatorInfo& op, const Launch& keys,
                   const OperatorInfo& starts_run, const OperatorInfo& /*add*/, Answer results) {
  reduce_by_key_with(&fold_few<T, Code>, backend, source, op, keys, starts_run, *static_cast<RunResults*>(results.to));
}
}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace cpu

inline namespace STREAMDSL_DETAIL_ISA {

template <Lazy Keys>
struct BoundKeys {
  BoundKeys(const char* name, const Keys& keys, Backend* device)
      : source(name, keys, device), starts_run(name), add(name, 0, {}) {}

  BoundSource<Keys> source;
  RunStarts<ElementOf<Keys>> starts_run;
  BoundOperator<Dependent<std::uint32_t, Keys>, std::plus<>> add;
};

// With no keys there is no window.
template <Storable T>
Stream<T> to_stream(Backend& device, const Window& window) {
  Stream<T> stream;
  replaceable_window_of(stream) = window.buffer ? window : allocate_window(device, sizeof(T), {1, {0}});
  return stream;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// A new stream of the first element of each run of equal ones. It waits, to learn the size.
/// Example: {3, 3, 1, 3} gives {3, 1, 3}.
template <Lazy X>
[[nodiscard]] Stream<ElementOf<X>> unique(const X& x) {
  constexpr const char* name = "unique";
  detail::check_flat<X>();
  detail::refuse_while_recording(name);
  detail::BoundKeys<X> keys(name, x, nullptr);
  detail::Backend& device = keys.source.backend();
  detail::RunResults results;
  if (keys.source.size() != 0) {
    device.run({name, detail::cpu::unique, STREAMDSL_DETAIL_GPU_METHOD(detail::vulkan::unique), keys.source.launch(),
                keys.starts_run.info(), keys.add.info(), detail::Answer{&results}});
  }
  return detail::to_stream<ElementOf<X>>(device, results.keys);
}

/// A pair of new streams: the first key of each run of equal ones, and the fold of that run's elements of `x`, which
/// may be one host value. It waits, to learn their size.
/// Example: `auto [letters, lengths] = sd::reduce_by_key(text, 1, std::plus<>{})` is a run-length encoding.
template <Lazy Keys, class X, class Operator>
[[nodiscard]] auto reduce_by_key(const Keys& keys, const X& x, const Operator& op) {
  using T = detail::FoldType<ElementOf<X>, ElementOf<X>, Operator>;
  using Results = std::pair<Stream<ElementOf<Keys>>, Stream<T>>;
  if constexpr (detail::check_keyed<Keys, X>()) {
    constexpr const char* name = "reduce_by_key";
    using Bound = detail::BoundOperator<T, Operator>;
    detail::refuse_while_recording(name);
    const Bound bound(name, detail::NoInit{}, op);
    const auto values = detail::for_each_key<T>(name, keys, x);
    detail::Backend& device = detail::check_keyed_operands(name, keys, values);
    const detail::BoundKeys<Keys> runs(name, keys, &device);
    const detail::BoundSource<decltype(values), T> source(name, values, &device);
    detail::RunResults results;
    if (source.size() != 0) {
      detail::run_segmented_fold<Bound::needs_trial>(
          device,
          {name, detail::cpu::reduce_by_key<T, Bound::code>, STREAMDSL_DETAIL_GPU_METHOD(detail::vulkan::reduce_by_key),
           source.launch(), bound.info(), runs.source.launch(), runs.starts_run.info(), runs.add.info(),
           detail::Answer{&results}},
          name, detail::JoinsByKey{}, keys);
    }
    return Results(detail::to_stream<ElementOf<Keys>>(device, results.keys),
                   detail::to_stream<T>(device, results.totals));
  } else {
    return Results();
  }
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/runs/cpu.hpp"
#endif
