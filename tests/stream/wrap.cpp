// Views of the host's own memory, and pointers to a stream's.
#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "support/streams.hpp"

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#endif

using namespace support;

namespace {

// As much of a linear algebra library's column-major matrix, or block of one, as wrap looks at.
struct ColumnMajor {
  int* first;
  long rows;
  long columns;
  long column_step;

  [[nodiscard]] int* data() const { return first; }
  [[nodiscard]] long size() const { return rows * columns; }
  // NOLINTBEGIN(readability-identifier-naming): Eigen's names.
  [[nodiscard]] static long innerStride() { return 1; }
  [[nodiscard]] long outerStride() const { return column_step; }
  [[nodiscard]] long innerSize() const { return rows; }
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace

TEST_CASE("wrap works on the host's memory where it lies") {
  std::vector<int> host = counting(6);
  const auto view = sd::wrap(host);
  static_assert(std::is_same_v<decltype(view), const sd::View<int>>);
  static_assert(std::is_same_v<decltype(sd::wrap(std::as_const(host))), sd::View<const int>>);
  CHECK(view.device() == sd::Device::cpu());
  CHECK(view.data() == host.data());
  view += view;
  sd::wrap(host, sd::Shape{2, 3}).slice(1, 0).fill(-1);
  CHECK(same(host, {-1, 2, 4, -1, 8, 10}));
  host[1] = 7;
  CHECK(view.read(1) == 7);
  int plain[] = {1, 2, 3};
  CHECK(holds(sd::wrap(plain).to(sd::default_device()), {1, 2, 3}));
  CHECK_REFUSED(shape_mismatch, "wrap ... 6 elements ... {2, 2}", sd::wrap(host, sd::Shape{2, 2}));
  const std::vector<int> nothing;
  CHECK(sd::sum(sd::wrap(nothing)) == 0);
}

TEST_CASE("wrap takes a matrix of another library, but not a block with gaps") {
  std::vector<int> host = counting(6);
  const ColumnMajor matrix{host.data(), 2, 3, 2};
  CHECK(holds(sd::wrap(matrix, sd::Shape{3, 2}).transposed(), {0, 2, 4, 1, 3, 5}));
  const ColumnMajor column{host.data() + 3, 2, 1, 3};
  CHECK(holds(sd::wrap(column), {3, 4}));
  const ColumnMajor block{host.data(), 2, 2, 3};
  CHECK_REFUSED(invalid_argument, "wrap ... gaps", sd::wrap(block));
}

TEST_CASE("two wraps of the same memory overlap") {
  std::vector<int> host = counting(6);
  const std::span<int> all(host);
  CHECK_REFUSED(overlap, "overlaps", sd::wrap(all.first(4)) = sd::wrap(all.last(4)));
  sd::wrap(all.first(3)) = sd::wrap(all.last(3));
  sd::wrap(host) += sd::wrap(all);
  CHECK(same(host, {6, 8, 10, 6, 8, 10}));
  sd::wrap(all.first(5)).download(all.last(5));
  CHECK(same(host, {6, 6, 8, 10, 6, 8}));
  sd::Stream<int> stream(host, sd::Device::cpu());
  CHECK_REFUSED(overlap, "overlaps", stream.domain(0, 3) = sd::wrap(std::span(stream.data() + 1, 3)));
}

TEST_CASE("a graph works on wrapped memory after the views are gone") {
  std::vector<int> from = counting(100);
  std::vector<int> to(100);
  const sd::Graph graph = sd::record(sd::Device::cpu(), [&] {
    sd::wrap(to).upload(counting(100, 1));
    sd::wrap(to) += sd::wrap(from);
  });
  CHECK(same(to, std::vector<int>(100)));
  std::fill(from.begin(), from.end(), 5);
  graph.run();
  CHECK(same(to, counting(100, 6)));
}

TEST_CASE("a call that damages wrapped memory throws at once") {
  std::vector<int> host = counting(100);
  CHECK_REFUSED(invalid_argument, "inclusive_scan ... associative",
                sd::inclusive_scan(sd::wrap(host), sd::wrap(host), 0, [](auto a, auto b) { return a - b; }));
  host = counting(100);
  CHECK(holds(sd::wrap(host), counting(100)));
}

TEST_CASE("data points at a stream's elements on the CPU, and is refused elsewhere") {
  sd::Stream<int, 2> matrix(sd::Shape{2, 3}, counting(6), sd::Device::cpu());
  static_assert(std::is_same_v<decltype(std::as_const(matrix).data()), const int*>);
  int* const first = matrix.data();
  first[4] = 40;
  CHECK(matrix.read(1, 1) == 40);
  CHECK(matrix.row(1).data() == first + 3);
  matrix = sd::Stream<int, 2>(sd::Shape{2, 3}, counting(6, 10), sd::Device::cpu());
  CHECK(first[4] == 14);
  CHECK(sd::Stream<int>().data() == nullptr);
  CHECK_REFUSED(invalid_argument, "data ... gaps", matrix.slice(1, 0).data());
  CHECK_REFUSED(invalid_argument, "data ... reorders", matrix.transposed().data());
  if (!sd::default_device().is_cpu()) {
    CHECK_REFUSED(device_mismatch, "data ... vulkan ... to_vector", sd::Stream<int>(3).data());
  }
}

#if __has_include(<sys/mman.h>)

namespace {

// Pages between two that fault. With a file they are its read-only mapping.
class FencedPages {
 public:
  static constexpr std::size_t count = 1 << 18;

  explicit FencedPages(std::FILE* file = nullptr)
      : all_(static_cast<int*>(mmap(nullptr, 3 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    REQUIRE(all_ != MAP_FAILED);
    REQUIRE((file == nullptr
                 ? mprotect(all_ + count, bytes, PROT_READ | PROT_WRITE) == 0
                 : mmap(all_ + count, bytes, PROT_READ, MAP_SHARED | MAP_FIXED, fileno(file), 0) != MAP_FAILED));
  }
  FencedPages(const FencedPages&) = delete;
  FencedPages& operator=(const FencedPages&) = delete;
  ~FencedPages() { munmap(all_, 3 * bytes); }

  [[nodiscard]] std::span<int> end(bool is_upper, std::size_t size) const {
    return {all_ + count + (is_upper ? count - size : 0), size};
  }

 private:
  static constexpr std::size_t bytes = count * sizeof(int);

  int* all_;
};

constexpr auto add_neighbours =
    sd::kernel([](sd::Instance it, sd::Gather<int> x, sd::Out<int> y) { y = x(it.index(0) - 1) + x(it.index(0) + 1); });

}  // namespace

TEST_CASE("nothing reaches past the ends of wrapped memory, or writes to a mapped file") {
  const std::vector<int> contents = random_numbers(FencedPages::count, -1000, 1000, 1);
  std::FILE* const file = std::tmpfile();
  REQUIRE(file != nullptr);
  REQUIRE(std::fwrite(contents.data(), sizeof(int), contents.size(), file) == contents.size());
  REQUIRE(std::fflush(file) == 0);
  const FencedPages mapped(file);
  REQUIRE(std::fclose(file) == 0);
  const FencedPages writable;
  for (const int size : {1, 2, 3, 7, 8, 9, 15, 17, 31, 33, 63, 64, 65, 100, 1023, 4097, 8192, 70'001, 200'003}) {
    for (const bool is_upper : {false, true}) {
      CAPTURE(size, is_upper);
      const std::span<const int> in = mapped.end(is_upper, static_cast<std::size_t>(size));
      const std::span<int> out = writable.end(is_upper, in.size());
      const std::vector<int> numbers(in.begin(), in.end());
      std::vector<int> expected = numbers;
      const auto x = sd::wrap(in);
      const auto y = sd::wrap(out);

      y.assign(x);
      y += x;
      CHECK(holds(y, tabulate(size, [&](int i) { return 2 * at(numbers, i); })));
      add_neighbours(x, y);
      CHECK(holds(y, tabulate(size, [&](int i) {
                    return at(numbers, std::max(i - 1, 0)) + at(numbers, std::min(i + 1, size - 1));
                  })));
      CHECK(sd::sum(x) == std::accumulate(in.begin(), in.end(), 0));
      sd::inclusive_scan(y, x, 0, std::plus<>{});
      std::partial_sum(in.begin(), in.end(), expected.begin());
      CHECK(holds(y, expected));
      sd::sort(y);
      std::sort(expected.begin(), expected.end());
      CHECK(holds(y, expected));
      expected = numbers;
      std::erase_if(expected, [](int number) { return number <= 0; });
      CHECK(holds(sd::filter(x, [](auto number) { return number > 0; }), expected));
    }
  }
}

#endif
