// Counted loops on the device, written as range-for.
#pragma once

#include "streamdsl/lang/select.hpp"

namespace streamdsl::detail {

// The loop in the program always counts by one. Another step scales the counter.
template <std::integral T>
class Range {
 public:
  struct End {};

  class Iterator {
   public:
    STREAMDSL_DETAIL_COLD constexpr explicit Iterator(const Range& range) : range_(range) {
      Builder& builder = *range.builder_;
      const ir::Id first = handle_of(range.first_).id_in(builder, counter_type());
      const ir::Id last = handle_of(range.last_).id_in(builder, counter_type());
      const ir::Instruction loop{.op = Op::count_begin, .type = counter_type(), .operands = {first, last, -1, -1}};
      counter_ = {&builder, builder.open(loop, range.caller_)};
    }
    Iterator(const Iterator&) = delete;
    Iterator& operator=(const Iterator&) = delete;

    constexpr ~Iterator() {
      if (!finished_) {
        range_.builder_->refuse(Misuse::native_jump);
      }
      range_.builder_->close(Op::loop_end);
    }

    STREAMDSL_DETAIL_COLD constexpr Value<T> operator*() const {
      if (!range_.stepped_) {
        return value_of<T>(counter_);
      }
      const Operand offset = operate<Op::multiply, T>(convert<T, Bits<T>>(counter_), handle_of(range_.step_));
      return value_of<T>(operate<Op::add, T>(handle_of(range_.origin_), offset));
    }

    constexpr Iterator& operator++() { return *this; }

    constexpr bool operator!=(End /*end*/) {
      finished_ = !range_.builder_->next_run();
      return !finished_;
    }

   private:
    [[nodiscard]] constexpr Type counter_type() const { return range_.stepped_ ? type_of<Bits<T>> : type_of<T>; }

    const Range& range_;
    Operand counter_;
    bool finished_ = false;
  };

  constexpr Range(Builder& builder, Caller caller, const Value<T>& begin, const Value<T>& end)
      : builder_(&builder), caller_(caller), first_(begin), last_(end) {}

  // The trips are counted beforehand, so that a counter near the end of its type cannot wrap and run on.
  template <class Step>
  STREAMDSL_DETAIL_COLD constexpr Range(Builder& builder, Caller caller, const Value<T>& begin, const Value<T>& end,
                                        const Step& step)
      : builder_(&builder), caller_(caller), origin_(begin), step_(scalar_cast<T>(step)), stepped_(true) {
    if (handle_of(step).builder == nullptr && handle_of(step).bits == 0) {
      builder.refuse(Misuse::zero_step);
    }
    const Value<bool> rising = step > ElementOf<Step>{0};
    const auto low = streamdsl::select(rising, begin, end);
    const auto high = streamdsl::select(rising, end, begin);
    const auto stride = length_of(step, rising);
    const auto trips = (scalar_cast<Bits<T>>(high - low) - 1U) / stride + 1U;
    last_ = value_of<T>(handle_of(streamdsl::select(low < high && stride != 0U, trips, Bits<T>{0})));
  }

  [[nodiscard]] constexpr Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] constexpr End end() const { return {}; }

 private:
  // A step too long for the counter's type saturates, which leaves one trip.
  template <class Step>
  static constexpr Value<Bits<T>> length_of(const Step& step, const Value<bool>& rising) {
    using StepBits = Bits<Promoted<T, Step>>;
    const auto bits = scalar_cast<StepBits>(step);
    const Value<StepBits> length = streamdsl::select(rising, bits, -bits);
    if constexpr (sizeof(StepBits) == sizeof(T)) {
      return length;
    } else {
      return scalar_cast<Bits<T>>(operate_in<Op::min, StepBits>(length, ~Bits<T>{0}));
    }
  }

  Builder* builder_;
  Caller caller_;
  Value<T> first_;
  Value<T> last_;
  Value<T> origin_;
  Value<T> step_;
  bool stepped_ = false;
};

}  // namespace streamdsl::detail
