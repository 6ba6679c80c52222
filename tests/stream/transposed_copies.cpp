// Launches whose operands disagree about the order of the axes, at sizes that get tiles.
#include <array>

#include "streamdsl/backend/tiling.hpp"
#include "support/streams.hpp"

using namespace support;

namespace {

using Order = std::array<int, 3>;

// The number in a stream of this shape of each element of its permuted view.
std::vector<int> permuted_numbers(const Order& shape, const Order& order) {
  const Order strides{shape[1] * shape[2], shape[2], 1};
  return tabulate(shape[0] * strides[0], [&](int rest) {
    int number = 0;
    for (int axis = 2; axis >= 0; --axis) {
      number += rest % at(shape, at(order, axis)) * at(strides, at(order, axis));
      rest /= at(shape, at(order, axis));
    }
    return number;
  });
}

constexpr auto mix_layouts = sd::kernel([](sd::Instance it, sd::In<sd::uchar3> colour, sd::In<std::int64_t> offset,
                                           sd::InOut<int> total, sd::Out<bool> is_odd, sd::Scatter<int> visits) {
  total += sd::cast<int>(offset) + colour.x + 2 * colour.z + 1000 * it.index(0) - it.index(1);
  is_odd = colour.y % 2 == 1;
  visits(it.index(0)) += 1;
});

}  // namespace

TEST_CASE("a permuted copy is right on either side, for every order and for square, odd and thin shapes") {
  const Order shapes[] = {{1, 256, 256}, {1, 191, 193}, {1, 12'001, 3}, {2, 3, 6'001}, {33, 35, 37}, {101, 130, 3}};
  const Order orders[] = {{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
  for (const Order& shape : shapes) {
    const std::vector<int> numbers = counting(shape[0] * shape[1] * shape[2]);
    const sd::Stream<int, 3> source(sd::Shape{shape[0], shape[1], shape[2]}, numbers);
    for (const Order& order : orders) {
      CAPTURE(shape, order);
      const sd::Index<3> axes{order[0], order[1], order[2]};
      const sd::Stream<int, 3> turned = source.permuted(axes);
      CHECK(holds(turned, permuted_numbers(shape, order)));
      sd::Stream<int, 3> restored(source.shape());
      restored.permuted(axes) = turned;
      CHECK(holds(restored, numbers));
      restored.fill(0);
      restored.permuted(axes) = source.permuted(axes);
      CHECK(holds(restored, numbers));
    }
  }
}

TEST_CASE("a permuted copy is right at rank 4, where a tile may have only short sides") {
  for (const int side : {7, 21}) {
    const int cube = side * side * side;
    const int count = 40'000 / cube + 1;
    const sd::Stream<int, 4> source(sd::Shape{count, side, side, side}, counting(count * cube));
    const std::vector<int> numbers = permuted_numbers({side, side, side}, {2, 1, 0});
    CHECK(holds(source.permuted({0, 3, 2, 1}),
                tabulate(count, cube, [&](int block, int i) { return block * cube + at(numbers, i); })));
    CHECK(holds(source.permuted({3, 2, 1, 0}),
                tabulate(cube, count, [&](int i, int block) { return block * cube + at(numbers, i); })));
  }
}

TEST_CASE("a kernel with operands in both orders runs each instance once, at its own index") {
  constexpr int rows = 211;
  constexpr int columns = 330;
  if (!sd::default_device().supports<sd::uchar3>()) {
    return;
  }
  const auto colour_at = [](int row, int column) {
    return sd::uchar3{static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(row + column),
                      static_cast<std::uint8_t>(column)};
  };
  const sd::Stream<sd::uchar3, 2> colours(sd::Shape{columns, rows},
                                          tabulate(columns, rows, [&](int j, int i) { return colour_at(i, j); }));
  const sd::Stream<std::int64_t, 2> offsets(sd::Shape{rows, 1}, tabulate(rows, [](int i) { return std::int64_t{i}; }));
  sd::Stream<int, 2> totals(sd::Shape{rows, columns}, counting(rows * columns));
  sd::Stream<bool, 2> odd(sd::Shape{columns, rows});
  sd::Stream<int> visits(rows + 100);
  const sd::Graph graph = sd::record(totals.device(), [&] {
    mix_layouts.over({2, 1}, {rows, columns})(colours.transposed(), offsets.reversed(0), totals, odd.transposed(),
                                              visits);
  });
  graph.run();
  CHECK(holds(totals, tabulate(rows, columns, [&](int i, int j) {
                const int added = rows - 1 - i + colour_at(i, j).x + 2 * colour_at(i, j).z + 1000 * i - j;
                return i * columns + j + (i >= 2 && j >= 1 ? added : 0);
              })));
  CHECK(holds(odd, tabulate(columns, rows, [](int j, int i) { return i >= 2 && j >= 1 && (i + j) % 2 == 1; })));
  CHECK(holds(visits, tabulate(rows + 100, [](int i) { return i >= 2 && i < rows ? columns - 1 : 0; })));
}

TEST_CASE("a tile has long runs in both orders") {
  const auto sides = [](const sd::View<int, 3>& out, const sd::View<int, 3>& in) {
    const sd::detail::Region regions[] = {window_of(out).region, window_of(in).region};
    const sd::detail::Launch launch{&sd::detail::copy_kernel<int, 3>, {3, {}}, regions[0].extents, regions};
    return sd::detail::Tiling::pays(launch) ? sd::Shape<3>(sd::detail::Tiling(launch).sides(4096)) : sd::Shape<3>();
  };
  sd::Stream<int> line(3 * 256 * 256);
  const auto shaped = [&](int layers, int rows, int columns) {
    return line.reshaped(sd::Shape{layers, rows, columns});
  };
  CHECK(sides(shaped(3, 256, 256), shaped(3, 256, 256).transposed()) == sd::Shape{1, 64, 64});
  CHECK(sides(shaped(3, 256, 256), shaped(256, 256, 3).permuted({2, 0, 1})) == sd::Shape{4, 4, 256});
  CHECK(sides(shaped(256, 256, 3), shaped(256, 256, 3).permuted({1, 0, 2})) == sd::Shape{32, 32, 4});
  CHECK(sides(shaped(3, 256, 256), shaped(3, 256, 256).reversed(2)) == sd::Shape<3>());
  CHECK(sides(shaped(3, 256, 256), shaped(256, 3, 256).permuted({1, 0, 2})) == sd::Shape<3>());
  CHECK(sides(shaped(16'384, 3, 4), shaped(16'384, 4, 3).transposed()) == sd::Shape<3>());
}
