// A guard keeps zero times an infinite slope from being NaN, and guards are a third of a derivative's work. So a loop
// that changes only variables first runs without them. It runs again, with them, only if a variable has become NaN.
#pragma once

#include "streamdsl/autodiff/passes/chain_rule.hpp"

namespace streamdsl::detail::derivative {

class GuardSkipper : Writer {
 public:
  constexpr GuardSkipper(const Builder& source, Builder& target)
      : Writer(target), code_(source.program(), 0), renamed_(source.code.size) {
    inherit(source, 0);
    for (Id id = 0; id < code_.program.size; id = code_.last_of(id) + 1) {
      is_loop(code_[id].op) && pays(id) ? run_twice(id) : copy_whole(id, true);
    }
  }

 private:
  [[nodiscard]] constexpr bool is_guard(Id id) const {
    return code_[id].op == Op::select && code_[id].bits == guards_zero;
  }

  // A NaN could hide in an array, and an effect cannot be taken back.
  [[nodiscard]] constexpr bool pays(Id loop) const {
    bool guarded = false;
    for (Id id = loop; id < code_.body_end(loop); ++id) {
      const Op op = code_[id].op;
      if (op == Op::store || op == Op::atomic || op == Op::fill || op == Op::note || op == Op::early_return) {
        return false;
      }
      guarded = guarded || is_guard(id);
    }
    return guarded;
  }

  constexpr void copy_whole(Id first, bool has_guards) {
    for (Id id = first; id <= code_.last_of(first); ++id) {
      renamed_[id] = !has_guards && is_guard(id) ? renamed_[code_[id].operands[2]] : copy(code_[id], renamed_.data);
    }
  }

  constexpr void run_twice(Id loop) {
    List<Id> changed;
    List<Id> before;
    code_.find_state(loop, code_.body_end(loop), true, changed);
    for (int number = 0; number < changed.size; ++number) {
      before.push(read(renamed_[changed[number]]));
    }
    copy_whole(loop, false);
    Id has_nan = zero(Type::boolean);
    for (int number = 0; number < changed.size; ++number) {
      if (is_real(code_[changed[number]].type)) {
        const Id after = widened(read(renamed_[changed[number]]));
        has_nan = formula(Op::bit_or, has_nan, formula(Op::not_equal, after, after));
      }
    }
    when(has_nan, [&] {
      for (int number = 0; number < changed.size; ++number) {
        write(renamed_[changed[number]], before[number]);
      }
      copy_whole(loop, true);
    });
  }

  Outline code_;
  List<Id> renamed_;
};

}  // namespace streamdsl::detail::derivative
