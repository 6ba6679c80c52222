// What streams and views have in common.
#pragma once

#include <vector>

#include "streamdsl/backend/device.hpp"
#include "streamdsl/stream/host_memory.hpp"
#include "streamdsl/stream/transfer.hpp"
#include "streamdsl/stream/windows.hpp"

namespace streamdsl {

template <class T, int N>
class View;

template <class T, int N>
class Stream;

namespace detail {

// Views of this have elements T, or `ConstT` when it is const.
template <class T, class ConstT, int N>
class Elements : public Expression<std::remove_const_t<T>, N> {
  static_assert(Storable<std::remove_const_t<T>>,
                "streamdsl: a stream's elements are scalars, Vecs, enums, or arrays and structs of them, of up to 4096 "
                "bytes; declare a struct with STREAMDSL_STRUCT, or adapt it to Boost.Hana");
  static_assert(N >= 1 && N <= max_rank, "streamdsl: the rank must be 1 to 4");

 public:
  using value_type = std::remove_const_t<T>;  // NOLINT(readability-identifier-naming): as in standard containers.
  static constexpr int rank = N;

  [[nodiscard]] Shape<N> shape() const { return Shape<N>(window_.region.extents); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(window_.region.size()); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::int64_t extent(std::integral auto axis) const { return shape()[axis]; }
  [[nodiscard]] Device device() const { return window_.buffer ? Device(window_.buffer->backend()) : default_device(); }

  /// The half-open box from `begin` to `end`.
  View<T, N> domain(const Index<N>& begin, const Index<N>& end) { return view<T, N>(box(begin, end)); }
  View<ConstT, N> domain(const Index<N>& begin, const Index<N>& end) const { return view<ConstT, N>(box(begin, end)); }

  /// The elements whose index on `axis` is `index`. It has one axis fewer.
  auto slice(std::integral auto axis, std::integral auto index) { return view<T, N - 1>(cut("slice", axis, index)); }
  auto slice(std::integral auto axis, std::integral auto index) const {
    return view<ConstT, N - 1>(cut("slice", axis, index));
  }

  /// `slice(0, index)`.
  auto row(std::integral auto index) { return view<T, N - 1>(cut("row", 0, index)); }
  auto row(std::integral auto index) const { return view<ConstT, N - 1>(cut("row", 0, index)); }

  /// The same elements on one axis. They must be contiguous.
  View<T, 1> flat() { return view<T, 1>(flattened()); }
  View<ConstT, 1> flat() const { return view<ConstT, 1>(flattened()); }

  /// The same elements in another shape of the same size. They must be contiguous.
  template <int M>
  View<T, M> reshaped(const Shape<M>& to) {
    return view<T, M>(reshape("reshaped", window_, axes_of(to)));
  }
  template <int M>
  View<ConstT, M> reshaped(const Shape<M>& to) const {
    return view<ConstT, M>(reshape("reshaped", window_, axes_of(to)));
  }
  template <int M>
  View<T, M> reshaped(const Coordinate (&to)[M]) {
    return reshaped(shape_from(to));
  }
  template <int M>
  View<ConstT, M> reshaped(const Coordinate (&to)[M]) const {
    return reshaped(shape_from(to));
  }

  /// With the last two axes swapped.
  View<T, N> transposed() { return view<T, N>(permute(window_, transposition<N>())); }
  View<ConstT, N> transposed() const { return view<ConstT, N>(permute(window_, transposition<N>())); }

  /// Axis i of the view is axis `order[i]` of this.
  View<T, N> permuted(const Index<N>& order) { return view<T, N>(permute(window_, axes_of(order))); }
  View<ConstT, N> permuted(const Index<N>& order) const { return view<ConstT, N>(permute(window_, axes_of(order))); }

  /// With one axis backwards.
  View<T, N> reversed(std::integral auto axis) { return view<T, N>(reverse_axis(window_, to_coordinate(axis))); }
  View<ConstT, N> reversed(std::integral auto axis) const {
    return view<ConstT, N>(reverse_axis(window_, to_coordinate(axis)));
  }

  /// The elements whose index on `axis` is a multiple of `step`.
  View<T, N> strided(std::integral auto axis, std::integral auto step) {
    return view<T, N>(thin_axis(window_, to_coordinate(axis), to_coordinate(step)));
  }
  View<ConstT, N> strided(std::integral auto axis, std::integral auto step) const {
    return view<ConstT, N>(thin_axis(window_, to_coordinate(axis), to_coordinate(step)));
  }

  /// With one more axis, of extent 1, which becomes number `axis`.
  auto unsqueezed(std::integral auto axis) { return view<T, N + 1>(add_axis(window_, to_coordinate(axis))); }
  auto unsqueezed(std::integral auto axis) const { return view<ConstT, N + 1>(add_axis(window_, to_coordinate(axis))); }

  /// Waits, and returns one element.
  [[nodiscard]] value_type read(const Index<N>& index) const {
    const Window element = element_of(window_, axes_of(index));
    refuse_while_recording("read");
    value_type value{};
    element.download(&value);
    return value;
  }
  [[nodiscard]] value_type read(std::integral auto... indices) const {
    static_assert(sizeof...(indices) == N, "streamdsl: read needs one index for each axis; or use flat().read(i)");
    if constexpr (sizeof...(indices) == N) {
      return read(Index<N>(indices...));
    } else {
      return {};
    }
  }

  /// The elements in the host's memory. They must be on the CPU device, and contiguous.
  [[nodiscard]] T* data() { return static_cast<T*>(lend_to_host(window_)); }
  [[nodiscard]] ConstT* data() const { return static_cast<ConstT*>(lend_to_host(window_)); }

  /// Waits, and copies the elements out to a range of exactly size() elements.
  template <HostRange Range>
  void download(Range&& range) const {
    check_length("download", window_.region.extents, std::size(range));
    // Only a view can have gaps, so a stream need not compile the kernel that closes them.
    if constexpr (std::is_same_v<T, ConstT>) {
      if (!window_.region.is_contiguous()) {
        Stream<value_type, N>(View<T, N>(window_)).download(range);
        return;
      }
    }
    download_contiguous<value_type>(window_, range);
  }

  [[nodiscard]] std::vector<value_type> to_vector() const {
    std::vector<value_type> elements(size());
    download(elements);
    return elements;
  }

  friend const Window& window_of(const Elements& elements) { return elements.window_; }

 protected:
  explicit Elements(Window window) : window_(std::move(window)) {}

  Window window_;

 private:
  template <class Element, int M>
  static auto view(Window window) {
    static_assert(M > 0, "streamdsl: row and slice need rank 2 or more; for one element use read(i)");
    static_assert(M <= max_rank, "streamdsl: unsqueezed would pass rank 4, the highest; merge two axes with reshaped");
    return View<Element, (M < max_rank ? M : max_rank)>(std::move(window));
  }

  [[nodiscard]] Window box(const Index<N>& begin, const Index<N>& end) const {
    return box_of(window_, axes_of(begin), axes_of(end));
  }

  [[nodiscard]] Window cut(const char* call, std::integral auto axis, std::integral auto index) const {
    return slice_of(call, window_, to_coordinate(axis), to_coordinate(index));
  }

  [[nodiscard]] Window flattened() const { return reshape("flat", window_, {1, {window_.region.size()}}); }
};

template <Storable T, int N, class X>
void assign_to(const char* call, const Window& destination, const X& x) {
  static_assert(Lazy<X> || (OnHost<X> && (is_std_array<T> || !is_std_array<X>)),
                "streamdsl: assign a stream, a view, an expression or one value; for a range use upload");
  assign<T, N>(call, destination, to_node_of<T>(call, x));
}

template <class X>
inline constexpr bool owns_storage = false;

// X is as a forwarding reference deduces it.
template <class X>
constexpr void require_lasting() {
  static_assert(!owns_storage<X>,
                "streamdsl: this writes to a temporary stream, so the elements would be lost; write to a named stream, "
                "or to a view of one");
}

// `left += right` and its family. The right side is broadcast to the left's shape.
struct WindowUpdater {
  template <class F, class Left, class Right>
  static void update(Left&& left, const Right& right) {
    static_assert(Writable<Left>, "streamdsl: a const stream, or a view of one, cannot be written");
    require_lasting<Left>();
    assign_to<ElementOf<Left>, rank_of<Left>>("compound assignment", window_of(left), detail::invoke<F>(left, right));
  }
};

}  // namespace detail
}  // namespace streamdsl
