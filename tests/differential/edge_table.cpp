// Every scalar operation and every cast, on all pairs of edge values, with operands that vary and that are uniform.
#include <cstdint>
#include <string>
#include <utility>

#include "differential/arithmetic.hpp"
#include "differential/edge_values.hpp"
#include "differential/transfer.hpp"
#include "support/catch.hpp"

namespace differential {
namespace {

// A row of a type's table: an operation, or a cast of the left operand.
struct Row {
  bool is_cast = false;
  Operation operation = Operation::plus;
  Type result = Type::i32;
};

struct Rows {
  Row at[operation_count + type_count] = {};
  int count = 0;
};

constexpr Rows rows_for(Type type) {
  Rows rows;
  for (int number = 0; number < operation_count; ++number) {
    const auto operation = static_cast<Operation>(number);
    if (accepts(operation, type, type)) {
      rows.at[rows.count++] = {false, operation, result_type(operation, type, type)};
    }
  }
  for (int number = 0; number < type_count; ++number) {
    rows.at[rows.count++] = {true, Operation::plus, nth_type(number)};
  }
  return rows;
}

template <Type type>
constexpr Rows rows_of = rows_for(type);

// A result in the form of Number::bits.
template <Type type>
constexpr sd::Value<std::uint64_t> bits_of(const ValueOf<type>& result) {
  if constexpr (is_float(type)) {
    return sd::bit_cast<Native<type == Type::f32 ? Type::u32 : Type::u64>>(result);
  } else {
    return sd::cast<std::uint64_t>(result);
  }
}

template <Type type, int Position>
constexpr sd::Value<std::uint64_t> cell(const ValueOf<type>& left, [[maybe_unused]] const ValueOf<type>& right) {
  constexpr Row row = rows_of<type>.at[Position];
  if constexpr (row.is_cast) {
    return bits_of<row.result>(sd::cast<Native<row.result>>(left));
  } else {
    return bits_of<row.result>(spell<row.operation, type, type>(left, right));
  }
}

// One output for all rows compiles several times faster than one for each.
template <Type type, int... Position>
constexpr auto table_kernel(std::integer_sequence<int, Position...> /*rows*/) {
  return sd::kernel(
      [](sd::Instance it, sd::In<Native<type>> left, sd::In<Native<type>> right, sd::Out<std::uint64_t> out) {
        const auto row = it.index(0);
        sd::Value<std::uint64_t> chosen;
        ((chosen = sd::select(row == Position, cell<type, Position>(left, right), chosen)), ...);
        out = chosen;
      });
}

// Each column of a table has one pair.
struct Operands {
  Grid left;
  Grid right;
};

Operands all_pairs(Type type) {
  const int count = edge_count(type);
  Operands operands{{{1, count * count}, {type}}, {{1, count * count}, {type}}};
  for (int pair = 0; pair < count * count; ++pair) {
    operands.left[{0, pair}] = edge_value(type, pair / count);
    operands.right[{0, pair}] = edge_value(type, pair % count);
  }
  return operands;
}

using Table = sd::Stream<std::uint64_t, 2>;

template <Type type>
void fill_table(const Operands& operands, bool uniform, Table& table) {
  using T = Native<type>;
  constexpr int rows = rows_of<type>.count;
  constexpr auto kernel = table_kernel<type>(std::make_integer_sequence<int, rows>{});
  if (!uniform) {
    kernel(to_stream<type, 2>(operands.left), to_stream<type, 2>(operands.right), table);
    return;
  }
  // A host scalar given for an In becomes a uniform.
  for (int pair = 0; pair < operands.left.extents.columns; ++pair) {
    const auto one_column = kernel.over(sd::Index{0, pair}, sd::Index{rows, pair + 1});
    one_column(to_native<T>(operands.left[{0, pair}]), to_native<T>(operands.right[{0, pair}]), table);
  }
}

void check_row(const Row& row, const Operands& operands, const Number* results) {
  std::string mistakes;
  for (int pair = 0; pair < operands.left.extents.columns && mistakes.size() < 400; ++pair) {
    const Number left = operands.left[{0, pair}];
    const Number right = operands.right[{0, pair}];
    const Number found{row.result, results[pair].bits};
    const Number expected = row.is_cast ? convert(row.result, left) : compute(row.operation, left, right);
    const bool specified = row.is_cast ? !is_denormal(expected) : is_specified(row.operation, left, right);
    if (specified && !same(expected, found)) {
      mistakes +=
          to_text(left) + " and " + to_text(right) + " give " + to_text(found) + ", not " + to_text(expected) + "\n";
    }
  }
  const char* const operation = row.is_cast ? "cast" : operation_names[static_cast<int>(row.operation)];
  INFO(operation << " from " << name_of(operands.left.type) << " to " << name_of(row.result) << "\n" << mistakes);
  CHECK(mistakes.empty());
}

void check_table(Type type, bool uniform, void (*fill)(const Operands&, bool, Table&)) {
  const Rows rows = rows_for(type);
  const Operands operands = all_pairs(type);
  Grid results({rows.count, operands.left.extents.columns}, {Type::u64});
  Table table(sd::Shape{results.extents.rows, results.extents.columns});
  fill(operands, uniform, table);
  download(table, results);
  for (int row = 0; row < rows.count; ++row) {
    check_row(rows.at[row], operands, &results[{row, 0}]);
  }
}

template <int... Position>
void check_tables(std::integer_sequence<int, Position...> /*types*/, bool uniform) {
  (check_table(nth_type(Position), uniform, fill_table<nth_type(Position)>), ...);
}

TEST_CASE("Every operation and cast is right on every pair of edge values", "[differential]") {
  const bool uniform = GENERATE(false, true);
  CAPTURE(uniform);
  check_tables(std::make_integer_sequence<int, type_count>{}, uniform);
}

}  // namespace
}  // namespace differential
