// Sparse matrices, and their products.
#include <algorithm>
#include <complex>
#include <cstdint>
#include <random>

#include "linalg/products.hpp"

using namespace support;

namespace {

template <class T>
struct Triplets {
  sd::Shape<2> shape;
  std::vector<int> rows = {};
  std::vector<int> columns = {};

  // Row i has about `longest / (i + 1)` entries, but the rows are shuffled, and many are empty.
  Triplets(int row_count, int column_count, int longest) : shape(row_count, column_count) {
    std::mt19937 engine(1);
    for (int rank = 0; rank < row_count; ++rank) {
      const auto first = static_cast<int>(engine() % 1000);
      for (int entry = 0; entry < longest / (rank + 1); ++entry) {
        rows.push_back((rank * 7919 + 5) % row_count);
        columns.push_back((first + entry) % column_count);
      }
    }
  }

  [[nodiscard]] sd::Stream<T> values() const { return random_stream<T>(sd::Shape{rows.size()}, 2); }

  [[nodiscard]] sd::Csr<T> sparse() const {
    return sd::Csr<T>::from_triplets(shape, sd::Stream<int>(rows), sd::Stream<int>(columns), values());
  }

  template <class Product>
  [[nodiscard]] Verdict gives(const Product& product, const sd::View<const T, 2>& b) const {
    const std::vector<Exact> terms = exact_elements(values());
    const std::vector<Exact> factors = exact_elements(b);
    const auto sums = product.to_vector();
    const std::int64_t width = b.extent(1);
    std::vector<Exact> expected(sums.size());
    std::vector<long double> sizes(sums.size());
    std::vector<int> counts(sums.size());
    for (std::size_t entry = 0; entry < rows.size(); ++entry) {
      for (std::int64_t column = 0; column < width; ++column) {
        const Exact term = times(terms[entry], at(factors, columns[entry] * width + column));
        at(expected, rows[entry] * width + column) += term;
        at(sizes, rows[entry] * width + column) += std::abs(term);
        ++at(counts, rows[entry] * width + column);
      }
    }
    for (std::size_t number = 0; number < sums.size(); ++number) {
      if (!is_within_bound(sums[number], expected[number], sizes[number], counts[number])) {
        return {"result " + std::to_string(number) + " is" + describe(sums[number])};
      }
    }
    return {};
  }
};

}  // namespace

TEST_CASE("a Csr sorts its triplets, and adds duplicates") {
  const sd::Stream<int> rows{2, 0, 2, 0, 2};
  const sd::Stream<int> columns{1, 3, 0, 3, 1};
  auto a = sd::Csr<float>::from_triplets({4, 4}, rows, columns, sd::Stream<float>{1, 2, 4, 8, 16});
  CHECK(a.shape() == sd::Shape{4, 4});
  CHECK(holds(a.row_starts(), {0, 1, 1, 3, 3}));
  CHECK(holds(a.columns(), {3, 0, 1}));
  CHECK(holds(a.values(), {10, 4, 17}));

  const sd::Stream<float> x{1, 10, 100, 1000};
  CHECK(holds(sd::matmul(a, x), {10'000, 0, 174, 0}));
  CHECK(holds(sd::matmul(a.to(sd::Device::cpu()), x.to(sd::Device::cpu())), {10'000, 0, 174, 0}));
  a.values() *= 2;
  sd::Stream<float> residual = x;
  sd::matmul(
      residual, a, x, [](auto product, auto b) { return b - product; }, residual);
  CHECK(holds(residual, {-19'999, 10, -248, 1000}));
}

TEMPLATE_TEST_CASE("a sparse product keeps its bound where lengths follow a power law", "", float,
                   std::complex<double>) {
  using T = TestType;
  NEEDS(T);
  const Triplets<T> triplets(6000, 4000, 3000);
  const sd::Csr<T> a = triplets.sparse();
  for (const int width : {1, 3, 70}) {
    CAPTURE(width);
    const auto b = random_stream<T>(sd::Shape{4000, width}, 3);
    CHECK(triplets.gives(sd::matmul(a, b), b));
  }
  const auto turned = random_stream<T>(sd::Shape{9, 4000}, 4);
  CHECK(triplets.gives(sd::matmul(a, turned.transposed().reversed(0)), turned.transposed().reversed(0)));
}

TEST_CASE("a Csr may have no entries, or no rows") {
  const sd::Stream<int> none(0);
  const auto zeros = sd::Csr<float>::from_triplets({3, 2}, none, none, sd::Stream<float>(0));
  CHECK(holds(sd::matmul(zeros, sd::Stream<float>{1, 2}), {0, 0, 0}));
  CHECK(sd::matmul(sd::Csr<float>::from_triplets({0, 2}, none, none, sd::Stream<float>(0)), sd::Stream<float>{1, 2})
            .empty());
  CHECK(sd::Csr<float>().shape() == sd::Shape{0, 0});
}

TEST_CASE("a Csr refuses bad triplets") {
  const auto build = [](const sd::Stream<int>& rows, const sd::Stream<int>& columns) {
    return sd::Csr<float>::from_triplets({2, 3}, rows, columns, sd::Stream<float>{1, 2});
  };
  CHECK_REFUSED(out_of_range, "triplet 1 has the row 2 and the column 0, outside the shape {2, 3}",
                build({0, 2}, {0, 0}));
  CHECK_REFUSED(out_of_range, "triplet 0 has the row 1 and the column -1", build({1, 1}, {-1, 3}));
  CHECK_REFUSED(shape_mismatch, "1 rows, 2 columns and 2 values", build({1}, {0, 0}));
  CHECK_REFUSED(shape_mismatch, "{2, 3} and {2}", sd::matmul(build({0, 1}, {0, 0}), sd::Stream<float>{1, 2}));
}
