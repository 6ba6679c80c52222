// Visits a loop's trips from the last to the first, with the state that each began with, in a fixed amount of memory.
//
// A stack holds the state at some earlier trips. To reach a trip, the loop runs on from the top of the stack, and
// pushes a checkpoint each time that it has halved the distance, or at every trip once there is room. So n trips take
// about n log2(n) / 2 steps, or n if they all fit. A full stack costs only time.
#pragma once

#include "streamdsl/autodiff/passes/writer.hpp"

namespace streamdsl::detail::derivative {

// A variable of the target, or else one of its private arrays.
struct Held {
  Id variable = no_id;
  int array = 0;
};

inline constexpr std::int64_t most_checkpoints = 32;
inline constexpr std::int64_t most_checkpoint_scalars = 4096;  // Unless one alone has more.

#define STREAMDSL_DETAIL_ROW(name, ...) {Type::name, 0},
inline constexpr Field lone_fields[] = {{}, STREAMDSL_DETAIL_TYPES(STREAMDSL_DETAIL_ROW)};
#undef STREAMDSL_DETAIL_ROW

constexpr Resource scalar_resource(Type type, Role role = Role::input) {
  return {role, size_of(type), 1, &lone_fields[static_cast<int>(type)], {}};
}

class Checkpoints : Writer {
 public:
  // The state is what the loop changes, as it is before the first trip. `type` counts the trips.
  constexpr Checkpoints(Builder& target, const List<Held>& state, Type type)
      : Writer(target), state_(state), type_(type), stacks_(state.size) {
    std::int64_t scalars = 1;
    for (int number = 0; number < state.size; ++number) {
      scalars += length_of(state[number]) * element_of(state[number]).field_count;
    }
    slots_ = scalars * most_checkpoints <= most_checkpoint_scalars ? most_checkpoints
                                                                   : most_checkpoint_scalars / scalars + 1;
    for (int number = 0; number < state.size; ++number) {
      stacks_[number] = array(element_of(state[number]), {2, {slots_, length_of(state[number])}});
    }
    trips_ = array(scalar_resource(type), {1, {slots_}});
    top_ = variable(zero(Type::i32));
  }

  // Both take the number of a trip. `advance` runs it on the state, and `visit` may leave any state behind.
  template <class Advance, class Visit>
  constexpr void walk_back(Id begin, Id end, const Advance& advance, const Visit& visit) const {
    save(begin);
    count(begin, end, [&](Id turn) {
      const Id trip = offset(formula(Op::subtract, end, formula(Op::subtract, turn, begin)), -1);
      exchange(false);
      const Id start = trip_on_top();
      const Id stop = variable(next_stop(start, trip));
      count(start, trip, [&](Id earlier) {
        advance(earlier);
        const Id next = offset(earlier, 1);
        const Id is_due = formula(Op::equal, next, read(stop));
        when(formula(Op::bit_and, is_due, formula(Op::less, read(top_), last_slot())), [&] {
          write(top_, offset(read(top_), 1));
          save(next);
          write(stop, next_stop(next, trip));
        });
      });
      const Id top = read(top_);
      const Id is_spent = formula(Op::equal, trip_on_top(), trip);
      write(top_, select(is_spent, offset(top, -1), top));
      visit(trip);
    });
  }

 private:
  [[nodiscard]] constexpr Resource element_of(const Held& held) const {
    return held.variable != no_id ? scalar_resource(type_at(held.variable)) : out.resources[held.array];
  }
  [[nodiscard]] constexpr std::int64_t length_of(const Held& held) const {
    return held.variable != no_id ? 1 : out.resources[held.array].extents.product();
  }

  constexpr Id last_slot() const { return whole(Type::i32, slots_ - 1); }
  constexpr Id trip_on_top() const { return load(locate(trips_, read(top_)), 0); }

  constexpr Id next_stop(Id from, Id trip) const {
    const Id distance = formula(Op::subtract, trip, from);
    const Id slots = last_slot();
    const Id fits = formula(Op::less_equal, distance, as(type_, formula(Op::subtract, slots, read(top_))));
    const Id one = whole(type_, 1);
    return formula(Op::add, from, select(fits, one, formula(Op::shift_right, distance, one)));
  }

  constexpr void save(Id trip) const {
    exchange(true);
    store(locate(trips_, read(top_)), 0, trip);
  }

  // Between the state and the top of the stack.
  constexpr void exchange(bool saves) const {
    const Id slot = read(top_);
    for (int number = 0; number < state_.size; ++number) {
      const Held& held = state_[number];
      if (held.variable != no_id) {
        const Id saved = locate(stacks_[number], slot, zero(Type::i32));
        saves ? store(saved, 0, read(held.variable)) : write(held.variable, load(saved, 0));
        continue;
      }
      for_each_element(held.array, [&](Id flat, Id own) {
        const Id saved = locate(stacks_[number], slot, flat);
        copy_element(saves ? saved : own, saves ? own : saved);
      });
    }
  }

  const List<Held>& state_;
  Type type_;
  List<int> stacks_;
  std::int64_t slots_ = 0;
  int trips_ = 0;
  Id top_ = no_id;
};

}  // namespace streamdsl::detail::derivative
