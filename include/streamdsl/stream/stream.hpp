// An array on a device, which owns its elements as a std::vector does.
#pragma once

#include <initializer_list>

#include "streamdsl/core/uninitialized.hpp"
#include "streamdsl/lang/proxies.hpp"
#include "streamdsl/lang/push.hpp"
#include "streamdsl/stream/tie.hpp"
#include "streamdsl/stream/view.hpp"

namespace streamdsl {

template <class T, int N>
inline constexpr bool detail::owns_storage<Stream<T, N>> = true;

/// Elements T on N axes, in row-major order. It may be destroyed while work on it is pending.
template <class T, int N = 1>
class Stream : public detail::Elements<T, const T, N>, public detail::LiftedOperators<Stream<T, N>, T> {
  using Base = detail::Elements<T, const T, N>;
  using Window = detail::Window;

 public:
  using In = streamdsl::In<T, N>;
  using Out = streamdsl::Out<T, N>;
  using InOut = streamdsl::InOut<T, N>;
  using Uniform = streamdsl::Uniform<T>;
  using Gather = streamdsl::Gather<T, N>;
  using Scatter = streamdsl::Scatter<T, N>;
  using Push = streamdsl::Push<T>;

  /// An empty stream, which takes the device of whatever is assigned to it.
  Stream() noexcept : Base(nothing()) {}

  /// Zeros.
  explicit Stream(const Shape<N>& shape, const Device& device = default_device()) : Stream() {
    owner_ = allocate(shape, device);
    backend_of(device).zero(*this->window_.buffer);
  }

  explicit Stream(std::integral auto count, const Device& device = default_device()) requires(N == 1)
      : Stream(Shape<1>(count), device) {}

  /// Unspecified elements, which spares a pass over the memory.
  Stream(const Shape<N>& shape, Uninitialized /*tag*/, const Device& device = default_device()) : Stream() {
    owner_ = allocate(shape, device);
  }

  Stream(std::integral auto count, Uninitialized tag, const Device& device = default_device()) requires(N == 1)
      : Stream(Shape<1>(count), tag, device) {}

  /// A copy of a contiguous range, in row-major order.
  template <detail::HostRange Range = std::initializer_list<T>>
  Stream(const Shape<N>& shape, const Range& range, const Device& device = default_device()) : Stream() {
    detail::check_length("Stream", axes_of(shape), std::size(range));
    owner_ = allocate(shape, device);
    detail::upload_contiguous<T>(this->window_, range);
  }

  template <detail::HostRange Range>
  explicit Stream(const Range& range, const Device& device = default_device()) requires(N == 1)
      : Stream(Shape<1>(std::size(range)), range, device) {}

  Stream(std::initializer_list<T> elements, const Device& device = default_device()) requires(N == 1)
      : Stream(Shape<1>(elements.size()), elements, device) {}

  /// Evaluates an expression, or copies a view.
  template <Lazy X>
  Stream(const X& x) requires(detail::rank_of<X> == N && !std::derived_from<X, Stream>) : Stream() {
    *this = x;
  }

  Stream(const Stream& other) : Stream() { *this = other; }
  Stream(Stream&& other) noexcept : Stream() { owner_.steal(other.owner_); }
  ~Stream() = default;

  /// With the same shape, the storage is kept. Another shape replaces it, and old views keep the old elements.
  template <Lazy X>
  Stream& operator=(const X& x) & {
    detail::assign<T, N>("assignment", this->window_, detail::to_node(x), &owner_);
    return *this;
  }

  Stream& operator=(const Stream& other) & {
    detail::CallOf<0> call("assignment");
    call.use_device(this->window_.backend());
    call.use_device(other.window_.backend());
    if (!other.window_.buffer) {
      other.owner_.before_giving();
      owner_ = this->window_.buffer ? storage_for({}, this->device()) : nothing();
    } else if (this != &other) {
      const Window target = storage_for(other.shape(), other.device());
      detail::copy_whole(target, other.window_);
      owner_ = target;
    }
    return *this;
  }

  Stream& operator=(std::initializer_list<T> elements) & requires(N == 1) {
    const Window target = storage_for(Shape<1>(elements.size()), this->device());
    detail::upload_contiguous<T>(target, elements);
    owner_ = target;
    return *this;
  }

  /// Takes the other stream's storage and device, and leaves it empty. But at the same shape and device, storage that a
  /// view, an expression or a graph shares is kept, and the elements are copied into it.
  Stream& operator=(Stream&& other) & noexcept(false) {  // NOLINT(performance-noexcept-move-constructor)
    if (this != &other) {
      detail::move_whole<detail::Dependent<std::uint32_t, T>>(owner_, other.owner_);
    }
    return *this;
  }

  template <class X = Stream>
  void operator=(const X& /*x*/) && {  // NOLINT(misc-unconventional-assign-operator)
    detail::require_lasting<Stream>();
  }

  void swap(Stream& other) noexcept { owner_.swap(other.owner_); }
  friend void swap(Stream& left, Stream& right) noexcept { left.swap(right); }

  template <detail::OnHost X = T>
  void fill(const X& value) & {
    detail::assign_to<T, N>("fill", this->window_, value);
  }

  template <detail::OnHost X = T>
  void fill(const X& /*value*/) && {
    detail::require_lasting<Stream>();
  }

  /// Copies a range of exactly size() elements in. It is done with the range when it returns.
  template <detail::HostRange Range = std::initializer_list<T>>
  void upload(const Range& range) & {
    detail::check_length("upload", this->window_.region.extents, std::size(range));
    detail::upload_contiguous<T>(this->window_, range);
  }

  template <detail::HostRange Range = std::initializer_list<T>>
  void upload(const Range& /*range*/) && {
    detail::require_lasting<Stream>();
  }

  /// A copy on a device.
  [[nodiscard]] Stream to(const Device& target) const {
    Stream copy;
    copy.owner_ = allocate(this->shape(), target);
    if (!this->empty()) {
      detail::copy_whole(copy.window_, this->window_);
    }
    return copy;
  }

  // For the library's calls that give a stream other storage.
  friend detail::Owning<Window>& replaceable_window_of(Stream& stream) { return stream.owner_; }

 private:
  static Window nothing() noexcept { return {nullptr, {0, sizeof(T), {N, {}}, {}}}; }

  static Window allocate(const Shape<N>& shape, const Device& device) {
    return detail::allocate_window(backend_of(device), sizeof(T), axes_of(shape));
  }

  [[nodiscard]] Window storage_for(const Shape<N>& wanted, const Device& device) const {
    return this->window_.buffer && wanted == this->shape() ? this->window_ : allocate(wanted, device);
  }

  mutable detail::Owning<Window> owner_{this->window_};
};

template <detail::ContiguousRange Range, class... Chosen>
Stream(const Range&, const Chosen&...) -> Stream<std::remove_cv_t<detail::RangeElement<const Range>>, 1>;

template <int N, detail::ContiguousRange Range, class... Chosen>
Stream(const Shape<N>&, const Range&, const Chosen&...)
    -> Stream<std::remove_cv_t<detail::RangeElement<const Range>>, N>;

template <Lazy X>
Stream(const X&) -> Stream<ElementOf<X>, detail::rank_of<X>>;

template <class T, int N>
struct detail::Updater<Stream<T, N>> : WindowUpdater {};

/// A new stream that holds an expression's elements.
template <Lazy X>
Stream<ElementOf<X>, detail::rank_of<X>> eval(const X& x) {
  return x;
}

}  // namespace streamdsl
