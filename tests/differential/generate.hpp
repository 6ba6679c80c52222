// Turns a seed into a well-typed kernel that ends, has no races, and reaches its barriers as a whole group.
#pragma once

#include <cstdint>

#include "differential/generate_expression.hpp"

namespace differential {

class KernelGenerator : ExpressionGenerator {
 public:
  constexpr explicit KernelGenerator(Tree& tree)
      : ExpressionGenerator(tree), updates_(~static_cast<std::uint64_t>(tree.seed % further_forms)) {}

  constexpr void run() {
    tree_.slots_are_rows = !random_.one_in(3);
    for (Number& entry : tree_.table) {
      entry = random_.number(layout().table);
    }
    Block body;
    declare_parameters(body);
    const Scope parameters = scope_;
    set_output(body);
    declare_variable(body, {});
    if (layout().smooth && random_.one_in(2)) {
      declare_array(body, Type::f64, Reach::instance);
    }
    while (statements_left_ > 0) {
      // Instances of a group may return on their own only once no barrier is left.
      const bool at_tail = statements_left_ <= 3;
      statement(body, {.together = !at_tail, .may_return_alone = at_tail || !layout().grouped});
    }
    observe_since(body, parameters);
    tree_.body = body.first;
  }

 private:
  // With at most 8 trips an inner loop, these keep a subgroup far below the 65,535 trips that Mesa 22 allows.
  static constexpr int deepest_loops = 3;
  static constexpr int deepest_blocks = 4;

  struct Block {
    NodeId first = no_node;
    NodeId last = no_node;
  };

  struct Context {
    bool together = true;  // The whole group gets here, or none of it.
    bool may_return_alone = false;
    bool may_break_alone = false;
    int depth = 0;
    bool is_long =
        false;  // The innermost loop may have more trips than reverse mode has checkpoints. It counts as two.
    int loops = 0;
    Symbol trips =
        {};  // Counts the innermost loop's whole trips. It varies only because of that loop's jumps and bounds.
  };

  constexpr void append(Block& block, const Node& node) {
    const NodeId id = add(node);
    (block.first == no_node ? block.first : tree_.nodes[block.last].next) = id;
    block.last = id;
  }

  constexpr Symbol enter(const Symbol& symbol) { return symbols_[scope_.symbol_count++] = symbol; }

  constexpr Symbol declare(Block& block, Kind kind, NodeId value, Reach reach, bool writable = false) {
    append(block, {kind, type_of(value), {value}, next_name_});
    return enter({kind == Kind::let ? Kind::named : Kind::load, next_name_++, type_of(value), reach, writable});
  }

  constexpr void assign(Block& block, const Symbol& variable, NodeId value) {
    append(block, {Kind::store, variable.type, {no_node, no_node, value}, variable.name});
  }

  constexpr void update(Block& block, const Symbol& variable, Operation operation, NodeId value) {
    append(block, {Kind::update, variable.type, {no_node, no_node, value}, variable.name, operation});
  }

  // One store in two becomes a compound assignment, if its type takes them.
  constexpr Node store_or_update(Node store, Operation operation) {
    if (takes_updates(store.type, layout().smooth) && updates_.one_in(2)) {
      store.kind = Kind::update;
      store.operation = operation;
    }
    return store;
  }

  constexpr void declare_parameters(Block& body) {
    enter({Kind::named, name::domain_columns, Type::i32, Reach::group});
    enter({Kind::named, name::small_uniform, Type::i32, Reach::group});
    enter({Kind::named, name::uniform, layout().uniform, Reach::group});
    enter({Kind::column});
    if (layout().rank == 2) {
      enter({Kind::row});
    }
    const Symbol in_out = enter({Kind::load, name::in_out, layout().in_out, Reach::instance, true});
    const Symbol inputs[] = {{Kind::named, name::first_input, layout().first_input},
                             {Kind::named, name::second_input, layout().second_input}};
    if (layout().grouped) {
      enter({Kind::named, name::group_id, Type::i32, Reach::group});
      enter({Kind::named, name::group_column});
      enter({Kind::active, 0, Type::boolean});
      assign(body, in_out, if_active(in_out));
    }
    for (const Symbol& input : inputs) {
      layout().grouped ? declare(body, Kind::let, if_active(input), Reach::instance) : enter(input);
    }
  }

  // The contract does not say what an instance past the domain reads.
  constexpr NodeId if_active(const Symbol& element) {
    return select({add({Kind::active, Type::boolean}), read(element), integer(1, element.type)});
  }

  constexpr void observe(Block& block, NodeId value) {
    const Symbol digest{Kind::load, name::digest, layout().digest()};
    if (layout().smooth) {
      // Most are plain sums, since a loop with no other update is reversed in a way of its own.
      if (random_.one_in(8)) {
        update(block, digest, Operation::multiply, literal(real(Type::f64, 0.875)));
      }
      const NodeId weight = literal(real(Type::f64, random_.moderate()));
      update(block, digest, Operation::add, apply(Operation::multiply, {weight, cast(Type::f64, value)}));
      return;
    }
    const NodeId bits = is_float(type_of(value)) ? apply(Operation::bit_cast, {without_nan(value)}) : value;
    const NodeId scaled = apply(Operation::multiply, {read(digest), integer(33, Type::u64)});
    assign(block, digest, apply(Operation::add, {scaled, cast(Type::u64, bits)}));
  }

  constexpr void observe_since(Block& block, const Scope& outer) {
    for (int position = outer.symbol_count; position < scope_.symbol_count; ++position) {
      observe(block, read(symbols_[position]));
    }
    if (scope_.array.name != outer.array.name) {
      observe(block, array_element());
    }
  }

  constexpr void statement(Block& block, const Context& context) {
    const int choice = random_.below(16);
    const bool may_nest = context.depth < deepest_blocks && statements_left_ > 1;
    --statements_left_;
    if (choice < 4 && may_nest) {
      branch(block, context);
    } else if (choice < 7 && may_nest && context.loops < deepest_loops) {
      loop(block, context);
    } else if (choice < 11 && context.together && layout().grouped) {
      publish(block);
    } else if (choice < 10 && context.loops > 0 && may_nest) {
      branch(block, context);
    } else if (choice == 11 || choice == 12) {
      declaration(block, context);
    } else {
      effect(block, context);
    }
  }

  constexpr void declaration(Block& block, const Context& context) {
    const Type type = random_.type();
    const Reach reach = narrowed(Reach::instance);
    if (random_.one_in(3)) {
      declare_variable(block, context);
    } else if (random_.one_in(2)) {
      declare(block, Kind::let, any_expression(type, reach, 2), reach);
    } else {
      declare_array(block, type, reach);
    }
  }

  constexpr void declare_array(Block& block, Type type, Reach reach) {
    append(block, {Kind::array, type, {expression(type, reach, 0)}, next_name_});
    scope_.array = {Kind::load, next_name_++, type};
    store_in_array(block);
  }

  // A variable that may vary often starts out uniform, which leaves the backend to find out.
  constexpr void declare_variable(Block& block, const Context& context) {
    const Reach reach = context.together && random_.one_in(4) ? Reach::group : Reach::instance;
    const Type type = random_.one_in(3) ? Type::i32 : random_.type();
    declare(block, Kind::variable, expression(type, random_.one_in(2) ? Reach::group : reach, 1), reach, true);
  }

  constexpr void effect(Block& block, const Context& context) {
    // Variables and arrays are what carry a derivative from trip to trip.
    const int choice = layout().smooth && random_.one_in(2) ? random_.between(3, 6) : random_.below(10);
    if (choice == 0) {
      set_output(block);
    } else if (choice <= 2) {
      store_in_scatter(block);
    } else if (choice <= 4 && scope_.array.name != 0) {
      store_in_array(block);
    } else if (choice <= 6) {
      change_variable(block, context);
    } else {
      observe(block, any_expression(random_.type(), Reach::instance, 2));
    }
  }

  constexpr void set_output(Block& block) {
    assign(block, {Kind::load, name::output, layout().output}, expression(layout().output, Reach::instance));
  }

  constexpr void store_in_scatter(Block& block) {
    const Children slot = own_slot();
    const NodeId value = expression(layout().scatter, Reach::instance, 1);
    // An indivisible product has no derivative.
    const Operation last = !layout().smooth     ? Operation::shift_right
                           : updates_.one_in(4) ? Operation::multiply
                                                : Operation::subtract;
    const int operation = updates_.between(static_cast<int>(Operation::add), static_cast<int>(last));
    append(block, store_or_update({Kind::store, layout().scatter, {slot.first, slot.second, value}, name::scatter},
                                  static_cast<Operation>(operation)));
  }

  constexpr void store_in_array(Block& block) {
    const Symbol array = scope_.array;
    const Children children{
        index(narrowed(Reach::instance)), index(narrowed(Reach::instance)),
        perhaps_recurring(expression(array.type, Reach::instance, 1), [&] { return array_element(); })};
    append(block, {Kind::store, array.type, children, array.name});
  }

  constexpr void change_variable(Block& block, const Context& context) {
    Symbol variable;
    while (!variable.writable || (variable.reach == Reach::group && !context.together)) {
      variable = symbols_[random_.below(scope_.symbol_count)];
    }
    const NodeId value = expression(variable.type, random_.one_in(3) ? Reach::group : variable.reach);
    if (!takes_updates(variable.type, layout().smooth) || random_.one_in(2)) {
      assign(block, variable, perhaps_recurring(value, [&] { return read(variable); }));
    } else if (is_float(variable.type)) {
      const Operation operation = operation_among(Operation::add, Operation::divide);
      update(block, variable, operation, tamed(operation, value));
    } else {
      update(block, variable, operation_among(Operation::add, Operation::shift_right), value);
    }
  }

  // Each instance writes a column of its own between two barriers, so the shared array may be read anywhere else.
  constexpr void publish(Block& block) {
    const Type type = layout().shared;
    const Symbol value = declare(block, Kind::let, expression(type, Reach::instance, 1), Reach::instance);
    const NodeId row = random_.one_in(2) ? named(name::small_uniform) : named(name::group_column);
    Block store;
    append(block, {Kind::barrier});
    Block& destination = random_.one_in(3) ? store : block;
    append(destination, store_in_shared(row, value));
    if (store.first != no_node) {
      append(block, {Kind::branch, Type::boolean, {cast(Type::boolean, read(value)), store.first}});
    }
    append(block, {Kind::barrier});
    --scope_.symbol_count;
    observe(block, add({Kind::load, type, {named(name::small_uniform), index(Reach::instance)}, name::shared}));
  }

  // Or else neighbours update one element, in a way that does not depend on their order.
  constexpr Node store_in_shared(NodeId row, const Symbol& value) {
    const Operation operation = updates_.among({Operation::add, Operation::subtract, Operation::multiply,
                                                Operation::bit_and, Operation::bit_or, Operation::bit_xor});
    Node store =
        store_or_update({Kind::store, value.type, {row, own_shared_column(), read(value)}, name::shared}, operation);
    if (store.kind == Kind::update && updates_.one_in(2)) {
      store.children.second = apply(Operation::shift_right, {store.children.second, integer(2)});
    }
    return store;
  }

  constexpr NodeId own_shared_column() {
    const NodeId start = apply(Operation::multiply, {named(name::group_row), integer(layout().group.columns)});
    const NodeId own = apply(Operation::add, {start, named(name::group_column)});
    return random_.one_in(3) ? apply(Operation::subtract, {integer(layout().group.size() - 1), own}) : own;
  }

  constexpr void branch(Block& block, Context context) {
    const Reach reach = random_.one_in(3) ? Reach::group : Reach::instance;
    context.together = context.together && reach == Reach::group;
    const Children children{condition(reach), side(context), random_.one_in(3) ? side(context) : no_node};
    append(block, {Kind::branch, Type::boolean, children});
  }

  constexpr NodeId side(const Context& context) {
    Block block;
    const bool breaks = context.loops > 0 && (context.together || context.may_break_alone) && random_.one_in(2);
    const bool returns = (context.together || context.may_return_alone) && random_.one_in(6);
    if ((!breaks && !returns) || random_.one_in(2)) {
      fill(block, context, random_.below(3));
    }
    if (returns || breaks) {
      append(block, {returns ? Kind::early_return : random_.one_in(2) ? Kind::break_loop : Kind::continue_loop});
    }
    return block.first;
  }

  // Ends with an effect, since a branch without one does not compile.
  constexpr void fill(Block& block, Context context, int count) {
    const Scope outer = scope_;
    ++context.depth;
    for (int made = 0; made < count && statements_left_ > 0; ++made) {
      statement(block, context);
    }
    if (scope_.symbol_count == outer.symbol_count) {
      effect(block, context);
    }
    observe_since(block, outer);
    scope_ = outer;
  }

  // Barriers and jumps are what make loops hard, so they get more than their share.
  constexpr void fill_loop(Block& body, const Context& context) {
    if (context.together && layout().grouped) {
      publish(body);
    }
    const bool jumps_first = random_.one_in(2);
    if (jumps_first) {
      jump_at_times(body, context);
    }
    fill(body, context, random_.between(1, 3));
    if (!jumps_first) {
      jump_at_times(body, context);
    }
    update(body, context.trips, Operation::add, integer(1));
  }

  constexpr void jump_at_times(Block& body, const Context& context) {
    if (random_.one_in(2)) {
      const Reach reach = context.together || random_.one_in(4) ? Reach::group : Reach::instance;
      const Children children{condition(reach), add({random_.among({Kind::break_loop, Kind::continue_loop})})};
      append(body, {Kind::branch, Type::boolean, children});
    }
  }

  // A loop with uniform bounds may still be left by instances one at a time.
  constexpr void loop(Block& block, Context context) {
    context.together = context.together && (layout().grouped ? !random_.one_in(4) : random_.one_in(4));
    const Reach reach = context.together || random_.one_in(2) ? Reach::group : Reach::instance;
    context.may_break_alone = !context.together;
    context.is_long = layout().smooth && context.loops == 0 && random_.one_in(3);
    context.loops += context.is_long ? 2 : 1;
    const Scope outer = scope_;
    context.trips = declare(block, Kind::variable, integer(0), Reach::instance);
    scope_ = outer;
    random_.one_in(3) ? while_loop(block, context, reach) : range_loop(block, context, reach);
    scope_ = outer;
    observe(block, read(context.trips));
  }

  constexpr void while_loop(Block& block, const Context& context, Reach reach) {
    const Symbol fuel = declare(block, Kind::variable, masked(context.is_long ? 63 : 7, reach),
                                context.together ? reach : Reach::instance);
    NodeId going = apply(Operation::greater, {read(fuel), integer(0)});
    going = random_.one_in(2) ? apply(Operation::logical_and, {going, condition(reach)}) : going;
    Block body;
    update(body, fuel, Operation::subtract, integer(1));
    going = takes_further_form(2) ? after_first_trip(block, body, going) : going;
    const NodeId last = takes_further_form(1) ? leave_value(block, body, fuel) : no_node;
    fill_loop(body, context);
    observe(body, read(fuel));
    append(block, {Kind::while_loop, Type::boolean, {going, body.first}});
    if (last != no_node) {
      observe(block, last);
    }
  }

  // Nothing else in the kernel names it.
  constexpr Symbol declare_unseen(Block& block, NodeId initial) {
    const Symbol variable = declare(block, Kind::variable, initial, Reach::instance);
    --scope_.symbol_count;
    return variable;
  }

  // A condition under which the loop is always entered.
  constexpr NodeId after_first_trip(Block& block, Block& body, NodeId going) {
    const Symbol goes_on = declare_unseen(block, integer(1, Type::boolean));
    assign(body, goes_on, going);
    return read(goes_on);
  }

  // Reads a variable that each trip sets and none uses, so that its value leaves the loop without being carried round.
  constexpr NodeId leave_value(Block& block, Block& body, const Symbol& fuel) {
    const NodeId column = apply(Operation::add, {read(fuel), add({Kind::column})});
    const NodeId row = layout().gather_rank == 2 ? read(fuel) : no_node;
    const NodeId value =
        takes_further_form(2) ? add({Kind::load, layout().gather, {row, column}, name::gather}) : column;
    const Symbol variable = declare_unseen(block, integer(0, type_of(value)));
    assign(body, variable, value);
    return read(variable);
  }

  constexpr void range_loop(Block& block, const Context& context, Reach reach) {
    Children children =
        context.is_long || random_.one_in(2) ? plain_bounds(context, reach) : arbitrary_bounds(block, reach);
    const Symbol counter = enter({Kind::named, next_name_++, type_of(children.first), reach});
    Block body;
    fill_loop(body, context);
    const bool gathers = counter.type == Type::i32 && (layout().smooth || random_.one_in(2));
    const NodeId row = layout().gather_rank == 2 ? read(counter) : no_node;
    const int way = perhaps_past_edges(name::gather);
    const NodeId seen = gathers ? add({Kind::load, layout().gather, {row, read(counter)}, way}) : read(counter);
    observe(body, gathers && layout().smooth
                      ? apply(Operation::multiply, {seen, expression(Type::f64, Reach::instance, 0)})
                      : seen);
    children.fourth = body.first;
    append(block, {Kind::range, counter.type, children, counter.name});
  }

  constexpr Children plain_bounds(const Context& context, Reach reach) {
    if (context.is_long) {
      return {random_.one_in(3) ? masked(7, reach) : integer(-2), integer(random_.between(33, 90))};
    }
    switch (random_.below(4)) {
      case 0:
        return {integer(random_.between(-1, 1)), named(context.loops == 1 ? name::gather_columns : name::gather_rows)};
      case 1:
        return {reach == Reach::instance ? add({Kind::column}) : masked(3, reach), integer(random_.between(3, 7))};
      case 2:
        return {integer(0), masked(7, reach)};
      default:
        return {integer(random_.between(-1, 1)), integer(random_.between(2, 6))};
    }
  }

  // The end is a few steps from any beginning. When it wraps, the loop has no trips.
  constexpr Children arbitrary_bounds(Block& block, Reach reach) {
    const Type type = random_.among({Type::i32, Type::i32, Type::u32, Type::i64, Type::u64});
    const NodeId start = type == Type::i32 && random_.one_in(2) ? index(reach) : expression(type, reach, 0);
    const Symbol begin = declare(block, Kind::let, start, reach);
    const NodeId length = cast(type, masked(7, narrowed(reach), 0));
    const int direction = random_.below(3);
    const NodeId end = apply(direction == 0 ? Operation::subtract : Operation::add, {read(begin), length});
    if (direction == 2) {
      return {read(begin), end};
    }
    const NodeId stride = apply(Operation::add, {masked(3, narrowed(reach), 0), integer(1)});
    return {read(begin), end, direction == 0 ? apply(Operation::negate, {stride}) : stride};
  }

  Random updates_;  // Chooses among stores and updates, and so leaves the shape of a seed's kernel to random_.
  int statements_left_ = 12;
  int next_name_ = name::first_declared;
};

constexpr Tree generate(int seed) {
  Tree tree{.seed = seed, .layout = layout_of(seed % layout_count)};
  KernelGenerator(tree).run();
  return tree;
}

/// A kernel of doubles that has a derivative almost everywhere. The evaluator does not fix its last bits.
constexpr Tree generate_smooth(int seed) {
  Tree tree{.seed = seed, .layout = layout_of(layout_count + seed % smooth_layout_count)};
  KernelGenerator(tree).run();
  return tree;
}

}  // namespace differential
