// Random expressions whose value the contract fixes to the last bit, or else smooth ones, which have derivatives.
#pragma once

#include <cstdint>

#include "differential/random.hpp"
#include "differential/tree.hpp"

namespace differential {

/// The most that an expression may depend on.
enum class Reach { literals, group, instance };

/// A value or variable in scope.
struct Symbol {
  Kind kind = Kind::named;  // Of the node that reads it.
  int name = 0;
  Type type = Type::i32;
  Reach reach = Reach::instance;
  bool writable = false;
};

class ExpressionGenerator {
 protected:
  constexpr explicit ExpressionGenerator(Tree& tree)
      : tree_(tree),
        random_(static_cast<std::uint64_t>(tree.seed % further_forms), tree.layout.smooth),
        forms_(static_cast<std::uint64_t>(tree.seed)) {}

  constexpr NodeId add(const Node& node) {
    tree_.nodes[tree_.size] = node;
    return tree_.size++;
  }

  [[nodiscard]] constexpr Type type_of(NodeId id) const { return tree_.nodes[id].type; }

  constexpr NodeId literal(Number number) {
    return add({.kind = Kind::literal, .type = number.type, .bits = number.bits});
  }
  constexpr NodeId integer(int value, Type type = Type::i32) { return literal(whole(type, value)); }
  constexpr NodeId named(int name, Type type = Type::i32) { return add({Kind::named, type, {}, name}); }
  constexpr NodeId read(const Symbol& symbol) { return add({symbol.kind, symbol.type, {}, symbol.name}); }
  constexpr NodeId select(Children children) { return add({Kind::select, type_of(children.second), children}); }

  constexpr NodeId apply(Operation operation, Children operands) {
    const Type left = type_of(operands.first);
    const Type right = is_unary(operation) ? left : type_of(operands.second);
    return add({Kind::operation, result_type(operation, left, right), operands, 0, operation});
  }

  constexpr NodeId cast(Type type, NodeId value) {
    if (type_of(value) == type) {
      return value;
    }
    if (layout().smooth && is_float(type) && type_of(value) != Type::boolean) {
      value = apply(Operation::remainder, {value, integer(3, type_of(value))});
    }
    const NodeId converted = add({Kind::cast, type, {value}});
    return type_of(value) == Type::f64 ? without_tiny(converted) : converted;
  }

  constexpr NodeId without_nan(NodeId value) {
    return is_float(type_of(value)) ? apply(Operation::without_nan, {value}) : value;
  }

  constexpr NodeId expression(Type type, Reach reach, int depth = 2) {
    const NodeId value = any_expression(random_.one_in(4) ? random_.type() : type, reach, depth);
    return cast(type, perhaps_rounded(value));
  }

  /// Its type is often `preferred`.
  constexpr NodeId any_expression(Type preferred, Reach widest, int depth) {
    const Reach reach = narrowed(widest);
    switch (depth == 0 ? 0 : random_.below(12)) {
      case 0:
        return leaf(preferred, reach);
      case 1:
        return select(
            {condition(reach, depth - 1), expression(preferred, reach, depth - 1), expression(preferred, reach, 0)});
      case 2:
      case 3:
        return reach == Reach::literals ? leaf(preferred, reach) : load(reach);
      case 4:
        return is_float(preferred) && !layout().smooth ? multiply_add(preferred, reach)
                                                       : operation(preferred, reach, depth - 1);
      default:
        return operation(preferred, reach, depth - 1);
    }
  }

  /// Comparisons of arbitrary values are lopsided, so half of these test low bits or an index.
  constexpr NodeId condition(Reach reach, int depth = 1) {
    const Operation comparison = operation_among(Operation::less, Operation::not_equal);
    const Type type = random_.type();
    switch (random_.below(4)) {
      case 0:
        return apply(comparison, {masked(3, reach, depth), integer(random_.between(1, 2))});
      case 1:
        return apply(comparison, {index(reach), integer(random_.below(9))});
      case 2:
        return expression(Type::boolean, reach, depth);
      default:
        return apply(comparison, {expression(type, reach, depth), expression(type, reach, 0)});
    }
  }

  constexpr NodeId masked(int mask, Reach reach, int depth = 1) {
    return apply(Operation::bit_and, {expression(Type::i32, reach, depth), integer(mask)});
  }

  /// An int32 that is often in range, and often one that rises with the column.
  constexpr NodeId index(Reach reach) {
    switch (random_.below(6)) {
      case 0:
        return expression(Type::i32, reach, 1);
      case 1:
      case 2:
        return reach == Reach::instance ? linear() : leaf_of(Type::i32, reach);
      default:
        return bounded(reach, random_.below(3));
    }
  }

  constexpr NodeId linear() {
    const NodeId column = layout().grouped && random_.one_in(2) ? named(name::group_column) : add({Kind::column});
    const NodeId offset = random_.one_in(2) ? named(name::small_uniform) : bounded(Reach::group, 0);
    const Operation operation = operation_among(Operation::add, Operation::subtract);
    return random_.one_in(4) ? apply(operation, {offset, column}) : apply(operation, {column, offset});
  }

  constexpr bool takes_further_form(int one_in) {
    return (tree_.seed >= further_forms || layout().smooth) && forms_.one_in(one_in);
  }

  /// The name of a way to read the gathered stream.
  constexpr int perhaps_past_edges(int usual) {
    return takes_further_form(2) ? forms_.among({name::gather_wrapped, name::gather_mirrored}) : usual;
  }

  /// One of this instance's slots in the scatter stream, or a place out of range.
  constexpr Children own_slot() {
    const NodeId slot = index(narrowed(Reach::instance));
    NodeId place = apply(Operation::subtract, {add({Kind::column}), integer(scatter_margin)});
    if (layout().rank == 2) {
      place = apply(Operation::add, {apply(Operation::multiply, {add({Kind::row}), integer(scatter_pitch)}), place});
    }
    return tree_.slots_are_rows ? Children{slot, perhaps_widened(place)} : Children{place, perhaps_widened(slot)};
  }

  constexpr NodeId array_element() {
    const Children indices{index(narrowed(Reach::instance)), index(narrowed(Reach::instance))};
    return add({Kind::load, scope_.array.type, indices, scope_.array.name});
  }

  constexpr Operation operation_among(Operation first, Operation last) {
    return static_cast<Operation>(random_.between(static_cast<int>(first), static_cast<int>(last)));
  }

  /// A divisor, or what is under a root. A few are left to give infinities and NaN.
  constexpr NodeId mostly_positive(NodeId value) {
    if (random_.one_in(16)) {
      tree_.has_poles = true;
      return value;
    }
    return apply(Operation::add, {apply(Operation::abs, {value}), integer(1, Type::f64)});
  }

  /// Large factors, trip after trip, would give terms whose cancelling wipes out the others.
  constexpr NodeId tamed(Operation operation, NodeId operand) {
    return operation == Operation::divide     ? mostly_positive(operand)
           : operation == Operation::multiply ? apply(Operation::divide, {operand, mostly_positive(operand)})
                                              : operand;
  }

  /// In a smooth kernel, what is stored often depends on what was there, which `old()` reads.
  constexpr NodeId perhaps_recurring(NodeId value, const auto& old) {
    if (!layout().smooth || !is_float(type_of(value)) || random_.one_in(3)) {
      return value;
    }
    const Operation operation =
        random_.among({Operation::add, Operation::subtract, Operation::multiply, Operation::multiply});
    return apply(operation, {tamed(operation, value), old()});
  }

  constexpr Reach narrowed(Reach reach) {
    const Reach narrower = random_.one_in(12) ? Reach::literals : random_.one_in(6) ? Reach::group : reach;
    return narrower < reach ? narrower : reach;
  }

  [[nodiscard]] constexpr const Layout& layout() const { return tree_.layout; }

  struct Scope {
    int symbol_count = 0;
    Symbol array = {};  // The innermost private array. Its name is 0 when there is none.
  };

  Tree& tree_;
  Random random_;
  Symbol symbols_[most_names] = {};
  Scope scope_;

 private:
  constexpr NodeId perhaps_rounded(NodeId value) {
    if (layout().smooth || !takes_further_form(is_float(type_of(value)) ? 3 : 16)) {
      return value;
    }
    return add({forms_.among({Kind::through_half, Kind::through_bfloat16}), Type::f32, {cast(Type::f32, value)}});
  }

  // Behind this, neither a flushed denormal nor the sign of a zero shows. It also keeps a product from fusing.
  constexpr NodeId without_tiny(NodeId value) {
    return is_float(type_of(value)) && !layout().smooth ? apply(Operation::without_tiny, {value}) : value;
  }

  constexpr NodeId leaf_of(Type type, Reach reach) { return cast(type, leaf(type, reach)); }

  // Recent symbols are the likelier, so that counters and variables get used.
  constexpr NodeId leaf(Type preferred, Reach reach) {
    for (int attempt = 0; attempt < 8 && reach != Reach::literals; ++attempt) {
      const int count = scope_.symbol_count;
      const Symbol& symbol = symbols_[count - 1 - random_.below(random_.one_in(2) ? count : 3)];
      if (symbol.reach <= reach && (symbol.type == preferred || attempt > 2)) {
        return read(symbol);
      }
    }
    return literal(random_.number(preferred));
  }

  // Arithmetic on small numbers, whose range a compiler can work out and then trust.
  constexpr NodeId bounded(Reach reach, int depth) {
    if (depth == 0) {
      const int choice = random_.below(3);
      return choice == 0   ? integer(random_.between(-1, 6))
             : choice == 1 ? masked(random_.between(1, 7), reach, 0)
                           : leaf_of(Type::i32, reach);
    }
    const Operation operation = random_.one_in(4) ? operation_among(Operation::min, Operation::max)
                                                  : operation_among(Operation::add, Operation::shift_right);
    return apply(operation, {bounded(reach, depth - 1), bounded(reach, 0)});
  }

  constexpr NodeId perhaps_widened(NodeId index) {
    return random_.one_in(4) ? cast(layout().wide_index, index) : index;
  }

  constexpr NodeId load(Reach reach) {
    const int choice = random_.below(5);
    if (choice == 0) {
      return add({Kind::load, layout().table, {no_node, index(reach)}, name::table});
    }
    // Reverse mode refuses many of the kernels that read the scatter stream.
    if (choice == 1 && reach == Reach::instance && (!layout().smooth || random_.one_in(4))) {
      return add({Kind::load, layout().scatter, own_slot(), name::scatter});
    }
    if (choice <= 3 && reach == Reach::instance && scope_.array.name != 0) {
      return array_element();
    }
    if (choice >= 3 && layout().grouped) {
      return add({Kind::load, layout().shared, {bounded(narrowed(reach), 0), index(reach)}, name::shared});
    }
    const NodeId row = layout().gather_rank == 2 ? index(random_.one_in(2) ? Reach::group : reach) : no_node;
    const NodeId column = random_.one_in(8) ? leaf_of(layout().wide_index, reach) : perhaps_widened(index(reach));
    const int way = perhaps_past_edges(random_.one_in(4) ? name::gather_or_one : name::gather);
    return add({Kind::load, layout().gather, {row, column}, way});
  }

  constexpr NodeId operation(Type left, Reach reach, int depth) {
    if (layout().smooth && is_float(left)) {
      return smooth_operation(reach, depth);
    }
    Operation chosen = Operation::plus;
    Type right = left;
    do {
      chosen = !random_.one_in(3) ? operation_among(Operation::plus, Operation::select)
               : is_float(left)   ? operation_among(Operation::abs, Operation::divide)
                                  : operation_among(Operation::add, Operation::shift_right);
      right = random_.one_in(3) && !layout().smooth ? partner_of(left) : left;
    } while (!accepts(chosen, left, right) || (layout().smooth && chosen == Operation::bit_cast));
    const Type result = result_type(chosen, left, right);
    if (is_float(result) && (chosen == Operation::divide || chosen == Operation::sqrt)) {
      return floor_of_inexact(chosen, result, reach);
    }
    const NodeId first = expression(left, reach, depth);
    return guarded(chosen, first, is_unary(chosen) ? no_node : expression(right, narrowed(reach), depth));
  }

  constexpr NodeId smooth_operation(Reach reach, int depth) {
    using enum Operation;
    const Operation chosen = random_.one_in(3)
                                 ? random_.among({negate, abs, sqrt, sqrt, min, max, copysign, floor, sign, round})
                                 : random_.among({add, subtract, multiply, multiply, divide});
    const NodeId first = expression(Type::f64, reach, depth);
    if (is_unary(chosen)) {
      return apply(chosen, {chosen == sqrt ? mostly_positive(first) : first});
    }
    const NodeId second = expression(Type::f64, narrowed(reach), depth);
    return guarded(chosen, first, chosen == divide ? mostly_positive(second) : second);
  }

  constexpr NodeId guarded(Operation operation, NodeId left, NodeId right) {
    using enum Operation;
    if (operation == bit_cast) {
      return ExpressionGenerator::without_tiny(apply(operation, {ExpressionGenerator::without_nan(left)}));
    }
    if (operation == copysign) {
      return apply(operation, {left, ExpressionGenerator::without_nan(right)});
    }
    const NodeId result = apply(operation, {left, right});
    const bool open = is_among(operation, add, multiply) || is_among(operation, min, max);
    return open ? ExpressionGenerator::without_tiny(result) : result;
  }

  constexpr NodeId small_real(Type type, Type holder, Reach reach) { return cast(type, leaf_of(holder, reach)); }

  // The product is exact, so fusing changes nothing.
  constexpr NodeId multiply_add(Type type, Reach reach) {
    const NodeId product =
        apply(Operation::multiply, {small_real(type, Type::i8, reach), small_real(type, Type::i16, narrowed(reach))});
    const NodeId addend = leaf_of(type, reach);
    const Operation operation = operation_among(Operation::add, Operation::subtract);
    return random_.one_in(2) ? apply(operation, {product, addend}) : apply(operation, {addend, product});
  }

  // These quotients and roots are whole, or at least 1/512 below the next whole number. So no ULP moves the floor.
  constexpr NodeId floor_of_inexact(Operation operation, Type type, Reach reach) {
    const NodeId inexact =
        operation == Operation::sqrt
            ? apply(operation, {small_real(type, Type::i16, reach)})
            : apply(operation, {small_real(type, Type::u8, reach), small_real(type, Type::i8, reach)});
    return apply(Operation::floor, {apply(Operation::add, {inexact, literal(real(type, 1.0 / 1024))})});
  }

  Random forms_;  // Chooses the further forms, and so leaves the shape of a seed's kernel to random_.
};

}  // namespace differential
