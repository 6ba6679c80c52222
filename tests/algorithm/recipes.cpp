// The tasks of twelve of Thrust's examples, each beside plain host code. docs/thrust.md quotes some.
#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "algorithm/samples.hpp"

using namespace support;

namespace {

using Ints = sd::Stream<int>;
using HostInts = std::vector<int>;

constexpr int lengths_to_try[] = {0, 1, 37, 20'011};

// The amounts added up under their keys.
std::map<int, int> totals_on_host(const HostInts& keys, const HostInts& amounts) {
  std::map<int, int> totals;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    totals[keys[i]] += amounts[i];
  }
  return totals;
}

std::map<int, int> tally_on_host(const HostInts& values) {
  return totals_on_host(values, HostInts(values.size(), 1));
}

void check_entries(const Ints& keys, const Ints& values, const std::map<int, int>& expected) {
  HostInts expected_keys, expected_values;
  for (const auto& [key, value] : expected) {
    expected_keys.push_back(key);
    expected_values.push_back(value);
  }
  CHECK(holds(keys, expected_keys));
  CHECK(holds(values, expected_values));
}

template <class T>
std::vector<T> sorted_on_host(std::vector<T> elements, auto less) {
  std::stable_sort(elements.begin(), elements.end(), less);
  return elements;
}

HostInts rising_numbers(int count, int low, int high, unsigned seed) {
  return sorted_on_host(random_numbers(count, low, high, seed), std::less<>{});
}

std::pair<Ints, Ints> tally(Ints values) {
  sd::sort(values);
  return sd::reduce_by_key(values, 1, std::plus<>{});
}

int mode(const Ints& values) {
  const auto [distinct, counts] = tally(values);
  return distinct.read(sd::argmax(counts));
}

Ints expand_runs(const Ints& symbols, const Ints& lengths) {
  Ints ends(lengths.size());
  sd::inclusive_scan(ends, lengths, 0, std::plus<>{});
  return sd::gather(symbols, sd::upper_bound(ends, sd::iota(sd::sum(lengths))));
}

// Whether each element of `a` has a partner in `b`. The nth copy of a value pairs with the nth copy there.
auto is_paired(const Ints& a, const Ints& b) {
  auto earlier_copies = sd::iota(a.size()) - sd::lower_bound(a, a);
  return earlier_copies < sd::upper_bound(b, a) - sd::lower_bound(b, a);
}

}  // namespace

TEST_CASE("recipe: basic_vector", "[recipes]") {
  HostInts host = random_numbers(9, -50, 50, 1);
  Ints device(host);
  const Ints copy = device;
  CHECK(device.size() == 9);
  CHECK(device.read(4) == host[4]);

  device.domain(2, 3).fill(99);
  CHECK(holds(copy, host));
  host[2] = 99;
  CHECK(holds(device, host));

  device = device.domain(0, 5);
  host.resize(5);
  CHECK(holds(device, host));

  device = sd::concatenate(0, device, Ints(7));
  host.resize(12);
  CHECK(holds(device, host));
}

TEST_CASE("recipe: histogram", "[recipes]") {
  constexpr int bins = 300;
  for (const int length : lengths_to_try) {
    CAPTURE(length);
    const HostInts host = skewed_indices(length, bins);
    const HostInts expected = tabulate(bins, [&](int bin) { return static_cast<int>(std::ranges::count(host, bin)); });
    Ints samples(host), dense(bins);

    sd::histogram(dense, samples);
    CHECK(holds(dense, expected));

    const auto [occupied, counts] = tally(samples);
    check_entries(occupied, counts, tally_on_host(host));

    sd::sort(samples);
    const auto cumulative = sd::upper_bound(samples, sd::iota(bins));
    CHECK(gives(cumulative - sd::shifted(cumulative, {-1}, sd::Edge::zero), expected));
  }
}

TEST_CASE("recipe: mode", "[recipes]") {
  for (const int length : {1, 37, 20'011}) {
    CAPTURE(length);
    const HostInts host = random_numbers(length, -20, 20, 2);
    const std::map<int, int> counts = tally_on_host(host);
    CHECK(mode(Ints(host)) == std::ranges::max_element(counts, {}, &std::pair<const int, int>::second)->first);
  }
  CHECK(mode(Ints{8, 3, 8, 3, 1}) == 3);
}

TEST_CASE("recipe: run_length_encoding", "[recipes]") {
  for (const int length : lengths_to_try) {
    CAPTURE(length);
    const HostInts host = random_numbers(length, 'a', 'b', 3);
    HostInts expected_symbols, expected_lengths;
    for (const int symbol : host) {
      if (expected_symbols.empty() || expected_symbols.back() != symbol) {
        expected_symbols.push_back(symbol);
        expected_lengths.push_back(0);
      }
      ++expected_lengths.back();
    }

    const Ints text(host);
    const auto [symbols, lengths] = sd::reduce_by_key(text, 1, std::plus<>{});
    CHECK(holds(symbols, expected_symbols));
    CHECK(holds(lengths, expected_lengths));
    CHECK(holds(expand_runs(symbols, lengths), host));
  }
  CHECK(holds(expand_runs(Ints{4, 5, 6, 7}, Ints{0, 2, 0, 1}), {5, 5, 7}));
}

TEST_CASE("recipe: scan_by_key", "[recipes]") {
  for (const int length : lengths_to_try) {
    CAPTURE(length);
    const HostInts host_keys = random_numbers(length, 0, 1, 4);
    const HostInts host_values = random_numbers(length, -9, 9, 5);
    HostInts host_heads, before, through;
    for (int i = 0; i < length; ++i) {
      const bool is_head = i == 0 || at(host_keys, i) != at(host_keys, i - 1);
      host_heads.push_back(is_head ? 1 : 0);
      before.push_back(is_head ? 0 : through.back());
      through.push_back(before.back() + at(host_values, i));
    }

    const Ints values(host_values), heads(host_heads);
    Ints numbered(length);
    sd::inclusive_scan(numbered, heads, 0, std::plus<>{});
    for (const Ints& keys : {Ints(host_keys), numbered}) {
      Ints running(length);
      sd::inclusive_scan_by_key(running, keys, values, 0, std::plus<>{});
      CHECK(holds(running, through));
      sd::exclusive_scan_by_key(running, keys, values, 0, std::plus<>{});
      CHECK(holds(running, before));
    }
  }
}

TEST_CASE("recipe: scan_matrix_by_rows", "[recipes]") {
  for (const auto& [rows, columns] : {std::pair{1, 1}, {37, 53}, {3, 5003}, {5003, 3}}) {
    CAPTURE(rows, columns);
    HostInts host = random_numbers(rows * columns, -9, 9, 6);
    sd::Stream<int, 2> matrix(sd::Shape{rows, columns}, host);
    sd::inclusive_scan(matrix, matrix, 0, std::plus<>{}, 1);

    for (auto row = host.begin(); row != host.end(); row += columns) {
      std::partial_sum(row, row + columns, row);
    }
    CHECK(holds(matrix, host));
  }
}

TEST_CASE("recipe: set_operations", "[recipes]") {
  const HostInts evens{0, 2, 2, 4}, odds{1, 3, 3};
  const std::pair<HostInts, HostInts> cases[] = {
      {{}, {}},
      {{}, odds},
      {evens, {}},
      {evens, odds},
      {evens, evens},
      {rising_numbers(37, 0, 9, 7), rising_numbers(23, 3, 12, 8)},
      {rising_numbers(20'011, -5000, 5000, 9), rising_numbers(9001, 0, 7000, 10)}};
  for (const auto& sets : cases) {
    CAPTURE(sets.first.size(), sets.second.size());
    const auto on_host = [&](auto operation) {
      HostInts result;
      operation(sets.first, sets.second, std::back_inserter(result));
      return result;
    };

    const Ints a(sets.first), b(sets.second);
    Ints intersection = sd::filter(a, is_paired(a, b));
    Ints only_a = sd::filter(a, !is_paired(a, b));
    Ints only_b = sd::filter(b, !is_paired(b, a));
    Ints set_union = sd::merge(a, only_b);
    Ints symmetric_difference = sd::merge(only_a, only_b);
    bool are_disjoint = sd::count(is_paired(a, b)) == 0;

    CHECK(holds(sd::merge(a, b), on_host(std::ranges::merge)));
    CHECK(holds(intersection, on_host(std::ranges::set_intersection)));
    CHECK(holds(only_a, on_host(std::ranges::set_difference)));
    CHECK(holds(set_union, on_host(std::ranges::set_union)));
    CHECK(holds(symmetric_difference, on_host(std::ranges::set_symmetric_difference)));
    CHECK(are_disjoint == on_host(std::ranges::set_intersection).empty());
  }
}

TEST_CASE("recipe: sort", "[recipes]") {
  for (const int length : lengths_to_try) {
    CAPTURE(length);
    const HostInts host_keys = random_numbers(length, -30, 30, 11);
    Ints rising(host_keys), falling(host_keys);
    sd::sort(rising);
    sd::sort(falling, std::greater<>{});
    CHECK(holds(rising, sorted_on_host(host_keys, std::less<>{})));
    CHECK(holds(falling, sorted_on_host(host_keys, std::greater<>{})));

    Ints keys(host_keys), values(counting(length));
    sd::sort_by_key(keys, values);
    const auto by_key = [&](int a, int b) { return at(host_keys, a) < at(host_keys, b); };
    CHECK(holds(keys, sorted_on_host(host_keys, std::less<>{})));
    CHECK(holds(values, sorted_on_host(counting(length), by_key)));

    const auto host_particles = random_elements<Particle>(length, 12);
    sd::Stream<Particle> particles(host_particles);
    const auto heaviest_then_lowest = [](auto a, auto b) {
      return a.mass > b.mass || (a.mass == b.mass && a.position.z < b.position.z);
    };
    sd::sort(particles, heaviest_then_lowest);
    CHECK(holds(particles, sorted_on_host(host_particles, heaviest_then_lowest)));
  }
}

TEST_CASE("recipe: sparse_vector", "[recipes]") {
  const auto distinct_positions = [](int count, unsigned seed) {
    HostInts positions = random_numbers(count, 1, 4, seed);
    std::partial_sum(positions.begin(), positions.end(), positions.begin());
    return positions;
  };
  for (const int length : lengths_to_try) {
    CAPTURE(length);
    const HostInts host_a_at = distinct_positions(length, 13), host_b_at = distinct_positions(length / 2, 14);
    const HostInts host_a = random_numbers(length, -9, 9, 15), host_b = random_numbers(length / 2, -9, 9, 16);
    std::map<int, int> expected = totals_on_host(host_a_at, host_a);
    for (const auto& [position, value] : totals_on_host(host_b_at, host_b)) {
      expected[position] += value;
    }

    const Ints a_positions(host_a_at), a_values(host_a), b_positions(host_b_at), b_values(host_b);
    Ints positions = sd::concatenate(0, a_positions, b_positions);
    Ints values = sd::concatenate(0, a_values, b_values);
    sd::sort_by_key(positions, values);
    const auto [sum_positions, sum_values] = sd::reduce_by_key(positions, values, std::plus<>{});
    check_entries(sum_positions, sum_values, expected);
  }
}

TEST_CASE("recipe: strided_range", "[recipes]") {
  constexpr int length = 1000;
  for (const auto& [first, step] : {std::pair{0, 1}, {0, 2}, {1, 2}, {5, 7}, {999, 3}, {2, 5000}, {length, 2}}) {
    CAPTURE(first, step);
    HostInts host = random_numbers(length, 1, 99, 17), picked;
    Ints data(host);
    for (int i = first; i < length; i += step) {
      picked.push_back(std::exchange(at(host, i), 0));
    }

    auto every_nth = data.domain(first, length).strided(0, step);
    CHECK(holds(every_nth, picked));
    every_nth.fill(0);
    CHECK(holds(data, host));
  }
}

TEST_CASE("recipe: summed_area_table", "[recipes]") {
  for (const sd::Shape<2>& shape : {sd::Shape{1, 1}, sd::Shape{37, 53}, sd::Shape{2, 700}, sd::Shape{700, 2}}) {
    const auto rows = static_cast<int>(shape[0]), columns = static_cast<int>(shape[1]);
    CAPTURE(rows, columns);
    const HostInts host = random_numbers(shape.size(), 0, 255, 18);
    const HostInts expected = tabulate(rows, columns, [&](int last_row, int last_column) {
      int total = 0;
      for (int row = 0; row <= last_row; ++row) {
        total = std::accumulate(&at(host, row * columns), &at(host, row * columns + last_column) + 1, total);
      }
      return total;
    });

    sd::Stream<int, 2> table(shape, host);
    sd::inclusive_scan(table, table, 0, std::plus<>{}, 1);
    sd::inclusive_scan(table, table, 0, std::plus<>{}, 0);
    CHECK(holds(table, expected));
  }
}

TEST_CASE("recipe: weld_vertices", "[recipes]") {
  for (const int triangles : {0, 1, 2003}) {
    CAPTURE(triangles);
    const auto xs = random_numbers<float>(3 * triangles, -20, 20, 19);
    const auto ys = random_numbers<float>(3 * triangles, -20, 20, 20);
    const auto host = tabulate(xs.size(), [&](int i) { return sd::float2{at(xs, i) / 4, at(ys, i) / 4}; });
    std::map<std::pair<float, float>, int> numbers;
    for (const sd::float2& corner : host) {
      numbers[{corner.x, corner.y}] = 0;
    }
    std::vector<sd::float2> expected;
    for (auto& [vertex, number] : numbers) {
      number = static_cast<int>(expected.size());
      expected.emplace_back(vertex.first, vertex.second);
    }

    const sd::Stream<sd::float2> corners(host);
    sd::Stream<sd::float2> vertices = corners;
    sd::sort(vertices);
    vertices = sd::unique(vertices);
    Ints indices = sd::lower_bound(vertices, corners);

    CHECK(holds(vertices, expected));
    CHECK(holds(indices, tabulate(host.size(), [&](int i) { return numbers.at({at(host, i).x, at(host, i).y}); })));
  }
}

TEST_CASE("the differences that the page on Thrust and NumPy shows", "[docs]") {
  sd::Stream<int> x{3, 1, 2};
  auto lazy = 2 * x;             // No elements yet.
  sd::Stream<int> kept = 2 * x;  // 6, 2, 4
  x.fill(5);                     // Now `lazy` gives 10, 10, 10.
  CHECK(holds(kept, {6, 2, 4}));
  CHECK(gives(lazy, {10, 10, 10}));

  sd::Stream<int, 2> m(sd::Shape{2, 2}, {1, 2, 3, 4});
  auto greatest = sd::max_along(m, 1);             // A column of 2 and 4, with the shape {2, 1}.
  sd::Stream<int, 2> below = greatest - m;         // 1, 0 and 1, 0
  sd::Stream<int> dropped = greatest.slice(1, 0);  // NumPy's m.max(1)
  CHECK(greatest.shape() == sd::Shape{2, 1});
  CHECK(holds(below, {1, 0, 1, 0}));
  CHECK(holds(dropped, {2, 4}));
}
