// Gradients of whole programs.
#pragma once

#include "streamdsl/autodiff/grad.hpp"
#include "streamdsl/autodiff/tape/tape_state.hpp"

namespace streamdsl {

/// Remembers a thread's calls on one device, and differentiates their result by the streams that it watches. A call
/// that it cannot follow throws. One thread at a time may use it.
class Tape {
 public:
  Tape() = default;

  /// Asks for the gradient by these streams or views, in this recording and each later one.
  template <class... Streams>
  void watch(Streams&&... streams) {
    static_assert(((std::is_lvalue_reference_v<Streams> || !detail::owns_storage<std::remove_cvref_t<Streams>>)&&...),
                  "streamdsl: a temporary stream has no gradient to ask for; give it a name");
    (state_.watch(describe(streams)), ...);
  }

  /// Calls `work` once, and remembers what it asks of the device. Further calls add to the same recording. If `work`
  /// throws, the recording is dropped.
  template <std::invocable Work>
  void record(Work&& work) {
    state_.record([&] { work(); });
  }

  /// Records `step(0)` to `step(steps - 1)`, with memory that grows as the square root of their number. Each is called
  /// once, but the device does most of their work a second time in `backward`.
  template <class Step>
  void repeat(int steps, Step&& step) {
    static_assert(std::invocable<Step&, int>, "streamdsl: the lambda of repeat takes the number of the step, an int");
    state_.repeat(steps, [&](std::int64_t number) { step(static_cast<int>(number)); });
  }

  /// Differentiates the sum of `loss`, a stream, view or expression of real numbers. That ends the recording.
  template <Lazy X>
  void backward(const X& loss) {
    using T = ElementOf<X>;
    static_assert(Scalar<T> && detail::is_real(detail::type_of<T>),
                  "streamdsl: the elements of a loss are real numbers; take sd::norm, sd::dot or a member of others");
    state_.check_can_walk_back();
    detail::Window stored;
    state_.record([&] { stored = detail::stored(loss); }, true);
    state_.backward(stored, detail::type_of<T>);
  }

  STREAMDSL_DETAIL_REFUSE("a number on the host has no derivative; pass the stream or expression, which backward sums")
  void backward(double loss);

  /// The derivatives that the last `backward` found, by the elements that `watched` had when the recording began, or
  /// when it was watched if that was later.
  template <Lazy X>
  [[nodiscard]] Stream<ElementOf<X>, detail::rank_of<X>> gradient(const X& watched) const {
    return View<const ElementOf<X>, detail::rank_of<X>>(state_.gradient(describe(watched)));
  }

  /// Drops the recording, and what it has saved. The streams stay watched.
  void clear() {
    if (state_.is_recording()) {
      detail::fail(ErrorCode::invalid_argument,
                   {"Tape::clear: it is still recording; call it after record has returned"});
    }
    state_.clear();
  }

 private:
  template <class X>
  static detail::derivative::Watched describe(const X& x) {
    static_assert(detail::Windowed<X>, "streamdsl: a tape watches streams and views; store an expression first");
    using T = ElementOf<X>;
    static_assert(detail::derivative::has_floats<T>(),
                  "streamdsl: only a stream with floating-point numbers has a gradient");
    constexpr detail::ir::Resource element = detail::ir::resource_of<T>(detail::ir::Role::input);
    if constexpr (detail::owns_storage<X>) {
      // NOLINTNEXTLINE(*-const-cast): a stream's owner is mutable.
      return {replaceable_window_of(const_cast<X&>(x)).seat(), {}, element};
    } else {
      return {nullptr, window_of(x), element};
    }
  }

  detail::derivative::TapeState state_;
};

}  // namespace streamdsl
