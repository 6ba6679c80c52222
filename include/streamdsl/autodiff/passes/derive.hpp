// The derivative of a stretch of code, by all the passes in their order.
#pragma once

#include "streamdsl/autodiff/passes/forward_mode.hpp"
#include "streamdsl/autodiff/passes/prune.hpp"
#include "streamdsl/autodiff/passes/remove_jumps.hpp"
#include "streamdsl/autodiff/passes/reverse_mode.hpp"

namespace streamdsl::detail::derivative {

enum class Mode { forward, reverse };

// A value or a variable, or else a resource, whose derivative the caller gives or takes.
struct Port {
  Id id = no_id;
  int resource = 0;
  int twin = 0;  // An outer value or variable, or else a resource.
  bool is_input = false;
  bool is_result = false;
};

// The stretch starts at `first`. `end_with` writes what follows its derivative.
template <class Ending>
constexpr Misuse derive(Mode mode, const Builder& given, Id first, const List<Port>& ports, Builder& derived,
                        const Ending& end_with) {
  Builder plain;
  List<Id> renamed(given.code.size);
  for (Id id = 0; id < renamed.size; ++id) {
    renamed.data[id] = id;
  }
  if (mode == Mode::reverse) {
    Writer(plain).inherit(given, first);
    JumpRemover(Outline(given.program(), first), plain, renamed).run();
  }
  if (plain.misuse != Misuse::none) {
    return Misuse::derivative_too_long;
  }
  const Outline source(mode == Mode::reverse ? plain.program() : given.program(), first);
  Activity activity(source);
  Twins twins(source.program);
  for (int number = 0; number < ports.size; ++number) {
    const Port& port = ports[number];
    const Id id = port.id == no_id ? activity.contents(port.resource) : renamed[port.id];
    (port.id == no_id ? twins.of_resources[port.resource] : twins.of_values[id]) = port.twin;
    if (port.is_input) {
      activity.add_input(id);
    }
    if (port.is_result) {
      activity.add_result(id);
    }
  }
  activity.spread();
  Writer(derived).inherit(given, first);
  const Misuse obstacle = mode == Mode::reverse ? ReverseMode(activity, twins, derived).obstacle
                                                : ForwardMode(activity, twins, derived).obstacle;
  end_with(Writer(derived));
  return derived.misuse != Misuse::none ? Misuse::derivative_too_long : obstacle;
}

// Appends what leads to a result, from `first` on.
constexpr Misuse keep_needed(const Builder& derived, Id first, Builder& target) {
  const Outline code(derived.program(), first);
  const Pruner pruner(code);
  for (Id id = first; id < derived.code.size; ++id) {
    if (code[id].op == Op::constant && code[id].flags == lost && pruner.needs(id)) {
      return Misuse::derives_own_writes;
    }
  }
  pruner.copy_to(target);
  return Misuse::none;
}

}  // namespace streamdsl::detail::derivative
