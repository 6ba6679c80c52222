// The kernel lambda of each layout: it binds its parameters to their names, and walks a tree.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "differential/walker.hpp"

namespace differential {

template <class Group>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and never deleted through its base.
class GroupBarrier final : public Barrier {
 public:
  constexpr explicit GroupBarrier(const Group& group) : group_(group) {}
  constexpr void wait() const override { group_.barrier(); }

 private:
  const Group& group_;
};

template <int LayoutNumber>
class Signature {
 public:
  static constexpr Layout layout = layout_of(LayoutNumber);

  /// `Source::tree()` gives a tree of this layout.
  template <class Source>
  static constexpr auto lambda() {
    if constexpr (!layout.grouped) {
      return lambda_with<Source>();
    } else if constexpr (layout.rank == 1) {
      return lambda_with<Source, sd::Group<layout.group.columns>>();
    } else {
      return lambda_with<Source, sd::Group<layout.group.rows, layout.group.columns>>();
    }
  }

 private:
  using Gather = sd::Gather<Native<layout.gather>, layout.gather_rank>;
  using Scatter = sd::Scatter<Native<layout.scatter>, 2>;

  template <class Source, class... Group>
  static constexpr auto lambda_with() {
    return [](sd::Instance it, sd::In<Native<layout.first_input>> first_input,
              sd::In<Native<layout.second_input>> second_input, sd::Uniform<Native<layout.uniform>> uniform,
              sd::Uniform<std::int32_t> small_uniform, Gather gather, Scatter scatter,
              sd::InOut<Native<layout.in_out>> in_out, sd::Out<Native<layout.output>> output,
              sd::InOut<Native<layout.digest()>> digest, Group... group) {
      const AnyValue values[] = {any_value<layout.first_input>(first_input),
                                 any_value<layout.second_input>(second_input),
                                 any_value<layout.uniform>(uniform),
                                 any_value<Type::i32>(small_uniform),
                                 any_value<Type::i32>(it.extent(layout.rank - 1)),
                                 any_value<Type::i32>(layout.gather_rank == 2 ? gather.extent(0) : sd::Value<int>(1)),
                                 any_value<Type::i32>(gather.extent(layout.gather_rank - 1))};
      const VariablePlace<layout.in_out> in_out_place(in_out);
      const OutputPlace<layout.output> output_place(output);
      const VariablePlace<layout.digest()> digest_place(digest);
      // The evaluator's spare instances skip nothing, which holds only in a kernel that asks this, however it is
      // shrunk.
      static_cast<void>(it.active());
      Walker walker(Source::tree(), it);
      for (int name = name::first_input; name <= name::gather_columns; ++name) {
        walker.bind(name, values[name]);
      }
      walker.bind(name::in_out, in_out_place);
      walker.bind(name::output, output_place);
      walker.bind(name::digest, digest_place);
      walk_with_memory(walker, Source::tree(), gather, scatter, group...);
    };
  }

  static constexpr auto table_of(const Tree& tree) {
    std::array<Native<layout.table>, table_size> entries{};
    for (std::size_t position = 0; position < table_size; ++position) {
      entries[position] = to_native<Native<layout.table>>(tree.table[position]);
    }
    return sd::constant(entries);
  }

  template <class... Group>
  static constexpr void walk_with_memory(Walker& walker, const Tree& tree, const Gather& gather, const Scatter& scatter,
                                         const Group&... group) {
    const auto table = table_of(tree);
    const auto get_or_one = [&](const auto&... indices) { return gather.get_or(Native<layout.gather>{1}, indices...); };
    const auto wrap = [&](const auto&... indices) { return gather.wrapped(indices...); };
    const auto mirror = [&](const auto&... indices) { return gather.mirrored(indices...); };
    const auto table_place = readable_place<layout.table, 1>(table);
    const auto gather_place = readable_place<layout.gather, layout.gather_rank, layout.wide_index>(gather);
    const auto get_or_place = readable_place<layout.gather, layout.gather_rank, layout.wide_index>(get_or_one);
    const auto wrapped_place = readable_place<layout.gather, layout.gather_rank, layout.wide_index>(wrap);
    const auto mirrored_place = readable_place<layout.gather, layout.gather_rank, layout.wide_index>(mirror);
    const auto scatter_place = writable_place<layout.scatter, Access::update, layout.wide_index>(scatter);
    walker.bind(name::table, table_place);
    walker.bind(name::gather, gather_place);
    walker.bind(name::gather_or_one, get_or_place);
    walker.bind(name::gather_wrapped, wrapped_place);
    walker.bind(name::gather_mirrored, mirrored_place);
    walker.bind(name::scatter, scatter_place);
    walk_body(walker, tree, group...);
  }

  static constexpr void walk_body(Walker& walker, const Tree& tree) { walker.walk(tree.body); }

  template <class Group>
  static constexpr void walk_body(Walker& walker, const Tree& tree, const Group& group) {
    const AnyValue row = any_value<Type::i32>(layout.rank == 2 ? group.index(0) : sd::Value<int>(0));
    const AnyValue column = any_value<Type::i32>(group.index(layout.rank - 1));
    const AnyValue id = any_value<Type::i32>(group.id(layout.rank - 1));
    const auto shared = group.template shared<Native<layout.shared>, shared_rows, Group::size()>();
    const auto shared_place = writable_place<layout.shared, Access::update>(shared);
    const GroupBarrier<Group> barrier(group);
    walker.bind(name::group_row, row);
    walker.bind(name::group_column, column);
    walker.bind(name::group_id, id);
    walker.bind(name::shared, shared_place);
    walker.bind(barrier);
    walker.walk(tree.body);
  }
};

}  // namespace differential
