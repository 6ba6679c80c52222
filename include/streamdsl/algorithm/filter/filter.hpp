// Keeps the elements that pass a test: filter and partition.
#pragma once

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/filter/predicate.hpp"
#include "streamdsl/lang/zip.hpp"

namespace streamdsl {
namespace detail {

// `copy` is the kernel that copies the results, which are the source's elements or their first members.
Window filter_on(Backend& backend, const Launch& source, const OperatorInfo& predicate, const KernelInfo& copy);

struct SecondIsTrue {
  constexpr auto operator()(const auto& pair) const { return streamdsl::get<1>(pair); }
};

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, Lazy X>
Stream<T> filter(const char* name, const X& x, const OperatorInfo& predicate) {
  refuse_while_recording(name);
  BoundSource<X> source(name, x);
  Stream<T> kept;
  replaceable_window_of(kept) = filter_on(source.backend(), source.launch(), predicate, copy_kernel<T, 1>);
  return kept;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// A new stream of the elements for which `predicate` is true, in row-major order. It waits, to learn the size.
/// Example: `sd::filter(x, [](auto e) { return e > 1; })` is {3, 2} for {3, 1, 2}.
template <Lazy X, class Predicate>
[[nodiscard]] Stream<ElementOf<X>> filter(const X& x, const Predicate& predicate) {
  const detail::BoundPredicate test("filter", detail::test_of<ElementOf<X>>(predicate));
  return detail::filter<ElementOf<X>>("filter", x, test.info());
}

/// Likewise for the elements where `mask`, which broadcasts with `x`, is true or not zero: `sd::filter(x, y > 0)`.
template <Lazy X, Lazy Mask>
[[nodiscard]] Stream<ElementOf<X>> filter(const X& x, const Mask& mask) {
  static_assert(Scalar<ElementOf<Mask>>, "streamdsl: a mask has one condition for each element, such as y > 0");
  // The condition takes a word, since a bool member would need 8-bit storage.
  const auto pairs = streamdsl::zip(x, cast<std::uint32_t>(cast<bool>(mask)));
  const detail::BoundPredicate test("filter", detail::test_of<ElementOf<decltype(pairs)>>(detail::SecondIsTrue{}));
  return detail::filter<ElementOf<X>>("filter", pairs, test.info());
}

/// Moves the elements for which `predicate` is true to the front, and returns how many they are. Both parts keep their
/// order. It waits. Example: `sd::partition(x, [](auto e) { return e > 1; })` turns {3, 1, 2} into {3, 2, 1}.
template <class Elements, class Predicate>
requires Lazy<std::remove_cvref_t<Elements>> std::int64_t partition(Elements&& elements, const Predicate& predicate) {
  static_assert(
      !Lazy<Predicate>,
      "streamdsl: sd::partition takes a lambda; for a mask, use sd::filter(x, mask) and sd::filter(x, !mask)");
  detail::require_lasting<Elements>();
  if constexpr (!Lazy<Predicate> && detail::check_flat_output<Elements>()) {
    constexpr const char* name = "partition";
    using T = ElementOf<Elements>;
    const View<T> all = elements;
    const auto test = detail::test_of<T>(predicate);
    const auto part = [&](bool passes) {
      return detail::filter<T>(name, all, detail::BoundPredicate(name, detail::to_node(test == passes)).info());
    };
    const Stream<T> front = part(true);
    if (front.size() != 0 && front.size() != all.size()) {
      const Stream<T> back = part(false);
      detail::copy_window<T>(window_of(all.domain(0, front.size())), window_of(front));
      detail::copy_window<T>(window_of(all.domain(front.size(), all.size())), window_of(back));
    }
    return std::ssize(front);
  }
  return 0;
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/filter/room.hpp"
#endif
