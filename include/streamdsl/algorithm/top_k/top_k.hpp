// The greatest elements of each row. Each element becomes an entry, which is its standing and then its position, so
// no two of a row are equal. Rounds shorten the rows to their least entries, and a sort puts those in order.
#pragma once

#include "streamdsl/algorithm/extremes/extremes.hpp"
#include "streamdsl/algorithm/sort_segments/sort_segments.hpp"
#include "streamdsl/algorithm/top_k/parts.hpp"

namespace streamdsl {

/// What `top_k` returns. Both have the shape of its input, but with k elements on the last axis.
template <class Values, class Positions>
struct TopK {
  Values values;
  Positions positions;
};

namespace detail {

// The source gives entries, which are uint64 or uint3. Those that are kept go to `out` in no fixed order.
namespace cpu {
void shortlist(Backend& backend, const Launch& source, const Written& out, RowParts parts);
}  // namespace cpu

namespace vulkan {
void shortlist(Runtime& runtime, const Launch& source, const Written& out, RowParts parts);
}  // namespace vulkan

template <Scalar T>
struct EntryOf {
  constexpr auto operator()(const Value<T>& element, const Value<std::int32_t>& position) const {
    const auto standing = standing_of<true, T>(element);
    const auto number = cast<std::uint32_t>(position);
    if constexpr (sizeof(T) <= 4) {
      return cast<std::uint64_t>(standing) << 32 | number;
    } else {
      return make<uint3>(cast<std::uint32_t>(standing >> 32), cast<std::uint32_t>(standing), number);
    }
  }
};

struct PositionOf {
  template <class Entry>
  constexpr Value<std::int64_t> operator()(const Value<Entry>& entry) const {
    if constexpr (Scalar<Entry>) {
      return cast<std::int64_t>(cast<std::uint32_t>(entry));
    } else {
      return cast<std::int64_t>(entry.z);
    }
  }
};

// The shape of the results.
STREAMDSL_DETAIL_COLD inline Axes shape_of_top(Axes shape, std::int64_t k) {
  const std::int64_t length = shape[shape.rank - 1];
  if (k < 0 || k > length) {
    fail(ErrorCode::invalid_argument,
         {"top_k: k is ", k, ", but the shape ", to_text(shape), " has rows of ", length, "; use 0 to ", length});
  }
  shape[shape.rank - 1] = k;
  return shape;
}

inline Window run_round(Backend& backend, const Launch& source, std::int64_t entry_size, const RowParts& parts) {
  Axes shape = source.extents;
  shape[shape.rank - 1] = parts.kept_in_row();
  Window kept = allocate_window(backend, entry_size, shape);
  backend.run({"top_k", cpu::shortlist, STREAMDSL_DETAIL_GPU_METHOD(vulkan::shortlist), source, kept, parts});
  return kept;
}

inline namespace STREAMDSL_DETAIL_ISA {

// Rows that hold at least the k least of the entries, which `source` binds.
template <Lazy Entries>
Window shortlist_of(const Entries& entries, BoundSource<Entries>& source, std::int64_t k) {
  using Entry = ElementOf<Entries>;
  constexpr int rank = rank_of<Entries>;
  const auto parts_of = [k](const Axes& shape) { return RowParts{shape[shape.rank - 1], k}; };
  const Axes& shape = source.launch().extents;
  if (!parts_of(shape).is_worth_a_round()) {
    Window all = allocate_window(source.backend(), sizeof(Entry), shape);
    assign_to<Entry, rank>("top_k", all, entries);
    return all;
  }
  Window kept = run_round(source.backend(), source.launch(), sizeof(Entry), parts_of(shape));
  while (parts_of(kept.region.extents).is_worth_a_round()) {
    const BoundSource<View<Entry, rank>> again("top_k", View<Entry, rank>(kept));
    kept = run_round(source.backend(), again.launch(), sizeof(Entry), parts_of(kept.region.extents));
  }
  return kept;
}

template <Lazy X, int... Leading>
auto top_of_rows(const X& x, std::int64_t k, std::integer_sequence<int, Leading...> /*axes*/) {
  constexpr const char* name = "top_k";
  constexpr int rank = rank_of<X>;
  const Shape<rank> shape(shape_of(name, x));
  const Shape<rank> top(shape_of_top(axes_of(shape), k));
  auto entries = streamdsl::map(EntryOf<Widened<ElementOf<X>>>{}, x, streamdsl::indices(shape, -1));
  using Entry = ElementOf<decltype(entries)>;
  BoundSource<decltype(entries)> source(name, entries);
  const Device device(source.backend().shared_from_this());
  TopK<Stream<ElementOf<X>, rank>, Stream<std::int64_t, rank>> result{
      Stream<ElementOf<X>, rank>(top, uninitialized, device), Stream<std::int64_t, rank>(top, uninitialized, device)};
  if (top.size() != 0) {
    const Window kept = shortlist_of(entries, source, k);
    sort_dense_rows<Entry>(kept);
    const View<Entry, rank> best(box_of(kept, Axes::filled(rank, 0), axes_of(top)));
    result.positions = streamdsl::map(PositionOf{}, best);
    result.values = streamdsl::gather(x, streamdsl::indices(top, Leading)..., result.positions);
  }
  return result;
}

// How top_k takes an X. A layer with streams of its own may specialise it.
template <class X>
struct TopOf {
  static auto run(const X& x, std::int64_t k) {
    return top_of_rows(x, k, std::make_integer_sequence<int, rank_of<X> - 1>{});
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// The k greatest elements of each row of the last axis, greatest first, and their positions within the row. Ties go by
/// position, and NaN comes after every number. Throws unless k is from 0 to the length of a row.
/// Example: with x = {3, 7, 1, 7}, `auto [values, positions] = sd::top_k(x, 3)` gives {7, 7, 3} and {1, 3, 0}.
template <Lazy X>
[[nodiscard]] auto top_k(const X& x, std::integral auto k) {
  static_assert(Scalar<ElementOf<X>>, "streamdsl: sd::top_k takes scalars; pass a member, or use sd::map");
  if constexpr (Scalar<ElementOf<X>>) {
    return detail::TopOf<X>::run(x, detail::to_coordinate(k));
  } else {
    return TopK<Stream<ElementOf<X>, detail::rank_of<X>>, Stream<std::int64_t, detail::rank_of<X>>>{};
  }
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/top_k/cpu.hpp"
#endif
