// A sparse matrix in compressed sparse row form.
#pragma once

#include "streamdsl/algorithm/bounds/bounds.hpp"
#include "streamdsl/algorithm/extremes/extremes.hpp"
#include "streamdsl/algorithm/runs/runs.hpp"
#include "streamdsl/algorithm/sort/sort.hpp"
#include "streamdsl/expr/sequence.hpp"
#include "streamdsl/linalg/product.hpp"

namespace streamdsl {
namespace detail {

inline constexpr const char* csr_call = "Csr::from_triplets";

// The number of an entry in row-major order, or -1 if it lies outside.
struct EntryKey {
  constexpr auto operator()(const auto& row, const auto& column, const auto& rows, const auto& columns) const {
    const auto down = cast<std::int64_t>(row);
    const auto across = cast<std::int64_t>(column);
    return select((down >= 0) & (down < rows) & (across >= 0) & (across < columns), down * columns + across,
                  std::int64_t{-1});
  }
};

template <Lazy Rows, Lazy Columns>
Stream<std::int64_t> keys_of_triplets(const Shape<2>& shape, const Rows& rows, const Columns& columns) {
  Stream<std::int64_t> keys = streamdsl::map(EntryKey{}, rows, columns, shape[0], shape[1]);
  if (const std::int64_t lowest = keys.empty() ? 0 : streamdsl::argmin(keys); !keys.empty() && keys.read(lowest) < 0) {
    fail(ErrorCode::out_of_range, {csr_call, ": triplet ", lowest, " has the row ", streamdsl::eval(rows).read(lowest),
                                   " and the column ", streamdsl::eval(columns).read(lowest), ", outside the shape ",
                                   to_text(axes_of(shape)), "; indices count from 0"});
  }
  return keys;
}

}  // namespace detail

/// A sparse matrix on a device, for `matmul`. It owns its entries, as a Stream does.
template <class T>
class Csr {
  static_assert(detail::Factor<T>,
                "streamdsl: a Csr holds float, double, half, bfloat16, int8_t, int or complex values");

 public:
  /// A matrix of 0 x 0, which takes the device of whatever is assigned to it.
  Csr() = default;

  /// The matrix that has `values[i]` at `rows[i]` and `columns[i]`, in any order. Duplicates add. It waits for the
  /// device.
  template <Lazy Rows, Lazy Columns, Lazy Values>
  [[nodiscard]] static Csr from_triplets(const Shape<2>& shape, const Rows& rows, const Columns& columns,
                                         const Values& values) {
    static_assert(std::integral<ElementOf<Rows>> && std::integral<ElementOf<Columns>>,
                  "streamdsl: the rows and columns of a Csr's triplets are integers");
    static_assert(detail::check_flat<Rows>() && detail::check_flat<Columns>() && detail::check_flat<Values>());
    detail::refuse_while_recording(detail::csr_call);
    Stream<T> terms = values;
    const std::int64_t row_count = detail::shape_of(detail::csr_call, rows)[0];
    const std::int64_t column_count = detail::shape_of(detail::csr_call, columns)[0];
    if (row_count != terms.extent(0) || column_count != terms.extent(0)) {
      detail::fail(ErrorCode::shape_mismatch, {detail::csr_call, ": there are ", row_count, " rows, ", column_count,
                                               " columns and ", terms.extent(0), " values; give as many of each"});
    }
    Stream<std::int64_t> keys = detail::keys_of_triplets(shape, rows, columns);
    streamdsl::sort_by_key(keys, terms);
    const auto [distinct, sums] = streamdsl::reduce_by_key(keys, terms, std::plus<>{});
    return Csr(shape, distinct, sums);
  }

  [[nodiscard]] Shape<2> shape() const { return starts_.empty() ? Shape<2>{} : shape_; }
  [[nodiscard]] std::int64_t extent(std::integral auto axis) const { return shape()[axis]; }
  [[nodiscard]] Device device() const { return starts_.device(); }

  /// Row i has the entries from `row_starts()[i]` up to `row_starts()[i + 1]`, in the order of their columns.
  [[nodiscard]] View<const int> row_starts() const { return starts_.domain(0, starts_.empty() ? 0 : shape_[0] + 1); }
  [[nodiscard]] View<const int> columns() const { return columns_; }
  [[nodiscard]] View<const T> values() const { return values_; }
  [[nodiscard]] View<T> values() { return values_; }

  /// A copy on a device.
  [[nodiscard]] Csr to(const Device& target) const {
    Csr copy;
    copy.shape_ = shape_;
    copy.starts_ = starts_.to(target);
    copy.columns_ = columns_.to(target);
    copy.values_ = values_.to(target);
    return copy;
  }

  friend detail::SparseWindows windows_of(const Csr& a) {
    return {window_of(a.starts_), window_of(a.columns_), window_of(a.values_), axes_of(a.shape())};
  }

 private:
  using Integers = Stream<detail::Dependent<int, T>>;

  template <class Keys, class Sums>
  Csr(const Shape<2>& shape, const Keys& keys, const Sums& sums) : shape_(shape), values_(cast<T>(sums)) {
    const std::int64_t rows = shape[0];
    const std::int64_t items = rows + keys.extent(0);
    if (items > most_items) {
      detail::fail(ErrorCode::out_of_range, {detail::csr_call, ": the rows and the entries are ", items,
                                             " in all, but at most ", most_items, " fit; split the matrix"});
    }
    const std::int64_t pieces = detail::divide_up(items, detail::sparse_piece);
    const auto numbers = [&](std::int64_t count) {
      return iota<detail::Dependent<std::int64_t, T>>(count, keys.device());
    };
    columns_ = cast<int>(keys % shape[1]);
    starts_ = Integers(rows + pieces + 2, uninitialized, keys.device());
    const auto starts = starts_.domain(0, rows + 1);
    starts.assign(streamdsl::lower_bound(keys, numbers(rows + 1) * shape[1]));
    const Keys firsts = starts + numbers(rows + 1);
    starts_.domain(rows + 1, rows + pieces + 2) =
        streamdsl::upper_bound(firsts, numbers(pieces + 1) * detail::sparse_piece) - 1;
  }

  static constexpr std::int64_t most_items = std::int64_t{2'100'000'000};

  Shape<2> shape_;
  Integers starts_;
  Integers columns_;
  Stream<T> values_;
};

}  // namespace streamdsl
