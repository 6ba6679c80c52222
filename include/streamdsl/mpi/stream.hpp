// An array whose rows are split over the ranks of a communicator.
#pragma once

#include <mpi.h>

#include <initializer_list>
#include <optional>
#include <vector>

#include "streamdsl/mpi/algorithms.hpp"
#include "streamdsl/mpi/assign.hpp"
#include "streamdsl/mpi/construct.hpp"
#include "streamdsl/mpi/halo.hpp"
#include "streamdsl/mpi/sorts.hpp"
#include "streamdsl/mpi/transfer.hpp"
#include "streamdsl/stream/stream.hpp"

namespace streamdsl {
namespace mpi {

/// Elements T on N axes. Each rank holds some rows of axis 0 on its own device, with `halo` more rows on either side.
///
/// Every rank constructs, copies, assigns, exchanges, fills and collects it, in the same order. The other members
/// concern this rank alone, and so does destruction, which may follow MPI_Finalize.
template <class T, int N = 1>
class Stream : public detail::LazyArray<Stream<T, N>, T, N> {
  static_assert(Storable<T>,
                "streamdsl: a stream's elements are scalars, Vecs, enums, or arrays and structs of them, of up to 4096 "
                "bytes; declare a struct with STREAMDSL_STRUCT, or adapt it to Boost.Hana");
  using Slab = detail::mpi::Slab;

 public:
  using value_type = T;  // NOLINT(readability-identifier-naming): as in standard containers.
  static constexpr int rank = N;

  /// A placeholder, which takes the communicator and the device of whatever is assigned to it.
  Stream() noexcept = default;

  /// Zeros, by default on mpi::default_device(communicator). The shape is that of the whole stream.
  Stream(MPI_Comm communicator, const Shape<N>& shape, std::int64_t halo = 0,
         const std::optional<Device>& device = {}) {
    owner_ = detail::mpi::construct_zeros(communicator, axes_of(shape), sizeof(T), halo, device);
  }

  Stream(MPI_Comm communicator, std::integral auto count, std::int64_t halo = 0,
         const std::optional<Device>& device = {}) requires(N == 1) {
    owner_ = detail::mpi::construct_zeros(communicator, {1, {detail::to_coordinate(count)}}, sizeof(T), halo, device);
  }

  /// Evaluates an expression of mpi::Streams. Its halos are as wide as their widest, and are zeros.
  template <detail::Split X>
  Stream(const X& x) requires(detail::rank_of<X> == N && !std::derived_from<X, Stream>) {
    *this = x;
  }

  /// A deep copy, halos included.
  Stream(const Stream& other) : detail::LazyArray<Stream, T, N>() {
    if (const Slab& from = other.slab_; from.layout.communicator) {
      owner_ = detail::mpi::construct(from.layout, from.shape(), sizeof(T), other.device(),
                                      [&](const Slab& to) { detail::copy_whole(to.with_halo(), from.with_halo()); });
    }
  }

  Stream(Stream&& other) noexcept { owner_.steal(other.owner_); }
  ~Stream() = default;

  /// Sets the elements, and leaves the halos. Another shape replaces the storage, and the new halos are zeros.
  template <Lazy X>
  Stream& operator=(const X& x) & {
    detail::mpi::assign_rows<T, N>("assignment", slab_, detail::to_node(x), &owner_);
    return *this;
  }

  /// Likewise, so the width of the halo stays. Only a placeholder becomes a full copy.
  Stream& operator=(const Stream& other) & {
    return slab_.layout.communicator && other.slab_.layout.communicator ? operator=<Stream>(other)
                                                                        : *this = Stream(other);
  }

  /// Takes the other stream's storage, halos, device and communicator. But at the same shape, devices and communicator,
  /// a stream that has halos or shares its storage keeps both, and the rows are copied.
  Stream& operator=(Stream&& other) & noexcept(false) {  // NOLINT(performance-noexcept-move-constructor)
    if (this == &other) {
      return *this;
    }
    if (detail::mpi::keeps_storage(owner_, other.owner_)) {
      detail::copy_window<T, N>(slab_.local(), other.slab_.local());
      other.owner_.vacate_for(owner_);
    } else {
      owner_.steal(other.owner_);
    }
    return *this;
  }

  template <class X = Stream>
  void operator=(const X& /*x*/) && {  // NOLINT(misc-unconventional-assign-operator)
    detail::require_lasting<Stream>();
  }

  void swap(Stream& other) noexcept { owner_.swap(other.owner_); }
  friend void swap(Stream& left, Stream& right) noexcept { left.swap(right); }

  /// These four describe the whole stream.
  [[nodiscard]] Shape<N> shape() const { return Shape<N>(slab_.shape()); }
  [[nodiscard]] std::size_t size() const { return shape().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::int64_t extent(std::integral auto axis) const { return shape()[axis]; }

  [[nodiscard]] Device device() const { return local().device(); }
  [[nodiscard]] std::int64_t halo() const { return slab_.layout.halo; }

  /// The one that it was constructed with, or MPI_COMM_NULL if that has been freed or this is a placeholder.
  [[nodiscard]] MPI_Comm communicator() const {
    return slab_.layout.communicator ? slab_.layout.communicator->original() : MPI_COMM_NULL;
  }

  /// The number of this rank's first row in the whole stream.
  [[nodiscard]] std::int64_t offset() const { return slab_.rows.first; }

  /// This rank's rows, of which there may be none.
  View<T, N> local() { return View<T, N>(slab_.local()); }
  View<const T, N> local() const { return View<const T, N>(slab_.local()); }

  /// The same with both halos. Its row i stands for row `offset() - halo() + i` of the whole stream.
  View<T, N> with_halo() { return View<T, N>(slab_.with_halo()); }
  View<const T, N> with_halo() const { return View<const T, N>(slab_.with_halo()); }

  /// Brings the halos up to date.
  void exchange_halo(Edges edges = Edges::fixed) {
    exchange_halo(edges, [] {});
  }

  /// Likewise, and calls `meanwhile` while the rows travel. That work must leave the halos alone. If it throws, the
  /// exchange is completed first.
  template <std::invocable Work>
  void exchange_halo(Edges edges, Work&& meanwhile) {
    detail::mpi::HaloExchange(slab_, edges, detail::copy_window<T, N>).finish_after(meanwhile);
  }

  /// Runs a stencil that reaches at most halo() rows. It exchanges the halos, and calls `step(begin, end)` on boxes
  /// that cover local() once: on the interior while the rows travel, and then on the rest.
  template <std::invocable<Index<N>, Index<N>> Step>
  void sweep(Edges edges, Step&& step) {
    const detail::Axes extents = slab_.local().region.extents;
    const auto step_on = [&](const detail::mpi::Rows& rows) {
      if (rows.count() != 0) {
        step(detail::mpi::corner<N>(rows.first, {}), detail::mpi::corner<N>(rows.end, extents));
      }
    };
    detail::mpi::HaloExchange exchange(slab_, edges, detail::copy_window<T, N>);
    const detail::mpi::Rows interior = exchange.interior();
    exchange.finish_after([&] { step_on(interior); });
    step_on({0, interior.first});
    step_on({interior.end, extents[0]});
  }

  /// Sets the elements, and leaves the halos.
  template <detail::OnHost X = T>
  void fill(const X& value) {
    detail::mpi::assign_rows<T, N>("fill", slab_, detail::to_node_of<T>("fill", value));
  }

  /// Copies in the size() elements of the range that rank `root` passes. The other ranks' ranges are ignored.
  template <detail::HostRange Range = std::initializer_list<T>>
  void fill_from(int root, const Range& range) {
    detail::mpi::scatter_range<T>(slab_, root, range);
  }

  /// Waits, and copies all the elements out to the range that rank `root` passes. The others' ranges are ignored.
  template <detail::HostRange Range>
  void collect(int root, Range&& range) const {
    detail::mpi::gather_range<T>(slab_, root, range, [] {});
  }

  /// Waits, and returns all the elements on rank `root`, and none on the others.
  [[nodiscard]] std::vector<T> collect(int root) const {
    std::vector<T> elements;
    detail::mpi::gather_range<T>(slab_, root, elements, [&] { elements.resize(size()); });
    return elements;
  }

  // For the library's own calls.
  friend const Slab& slab_of(Stream& stream) { return stream.slab_; }
  friend detail::mpi::SplitLeaf<T, N> leaf_of(const Stream& stream) {
    return {{{}, stream.slab_.whole}, stream.slab_.layout};
  }

 private:
  static Slab nothing() noexcept { return {{}, {}, {nullptr, {0, sizeof(T), {N, {}}, {}}}}; }

  Slab slab_ = nothing();
  detail::Owning<Slab> owner_{slab_};
};

template <detail::Split X>
Stream(const X&) -> Stream<ElementOf<X>, detail::rank_of<X>>;

}  // namespace mpi

template <class T, int N>
inline constexpr bool detail::owns_storage<mpi::Stream<T, N>> = true;

template <class T, int N>
struct detail::Updater<streamdsl::mpi::Stream<T, N>> {
  template <class F, class Left, class Right>
  static void update(Left&& left, const Right& right) {
    static_assert(!std::is_const_v<std::remove_reference_t<Left>>,
                  "streamdsl: a const stream, or a view of one, cannot be written");
    require_lasting<Left>();
    mpi::assign_rows<T, N>("compound assignment", slab_of(left), detail::invoke<F>(left, right));
  }
};

/// A new mpi::Stream that holds an expression's elements.
template <detail::Split X>
mpi::Stream<ElementOf<X>, detail::rank_of<X>> eval(const X& x) {
  return x;
}

}  // namespace streamdsl
