// Making, copying, moving and transferring streams, and the sizes that they take.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "support/streams.hpp"

using namespace support;

TEST_CASE("a stream is made from any contiguous range") {
  const std::vector<float> vector{1, 2, 3};
  const float plain[] = {1, 2, 3};
  CHECK(holds(sd::Stream<float>(vector), vector));
  CHECK(holds(sd::Stream<float>(plain), vector));
  CHECK(holds(sd::Stream<float>(std::array{1.f, 2.f, 3.f}), vector));
  CHECK(holds(sd::Stream<float>(std::span(vector).subspan(1)), {2, 3}));
  CHECK(holds(sd::Stream(vector), vector));
  CHECK(holds(sd::Stream(sd::Shape{3, 1}, vector), vector));
  CHECK(holds(sd::Stream<std::int64_t>(std::vector<long long>{-1, 1LL << 40}), {-1, 1LL << 40}));
}

TEST_CASE("a braced list is data, and a number in parentheses is a count") {
  CHECK(holds(sd::Stream<int>{3}, {3}));
  CHECK(holds(sd::Stream<int>{3, 4}, {3, 4}));
  CHECK(holds(sd::Stream<int>({3}), {3}));
  CHECK(holds(sd::Stream<int>(3), {0, 0, 0}));
  CHECK(holds(sd::Stream<float>{1, 2.5}, {1, 2.5}));
  CHECK(holds(sd::Stream<int, 2>(sd::Shape{2, 2}, {1, 2, 3, 4}), {1, 2, 3, 4}));
  CHECK(holds(sd::Stream<int, 2>({1, 2}, {5, 6}), {5, 6}));
  sd::Stream<int> stream = {1, 2};
  stream = {7, 8, 9};
  CHECK(holds(stream, {7, 8, 9}));
  stream = {};
  CHECK(stream.size() == 0);
}

TEST_CASE("shapes take any integer types, slowest axis first") {
  const sd::Stream<int, 4> stream(sd::Shape{std::uint8_t{2}, 3L, std::size_t{4}, short{5}});
  CHECK(stream.shape() == sd::Shape{2, 3, 4, 5});
  CHECK(stream.size() == 120);
  CHECK(stream.extent(0) == 2);
  CHECK(stream.extent(3U) == 5);
  CHECK(sd::Index{1U, 2L} == sd::Index{1, 2});
  CHECK(sd::Shape{70000, 70000}.size() == 4'900'000'000);
  CHECK_REFUSED(out_of_range, "extent ... axis 4 at rank 4 ... -4 to 3", stream.extent(4));
  CHECK_REFUSED(out_of_range, "axis -5", stream.extent(-5));
  CHECK(stream.extent(-1) == stream.extent(3));
}

TEST_CASE("a new stream is zero, even in memory that held something else") {
  NEEDS(std::uint8_t);
  const int count = GENERATE(1, 7, 1001, 3'000'001);
  for (int round = 0; round < 3; ++round) {
    sd::Stream<std::uint8_t> stream(count);
    CHECK(holds(stream, std::vector<std::uint8_t>(stream.size())));
    stream.fill(255);
  }
}

TEST_CASE("a copy is deep") {
  const int count = GENERATE(3, 300'001);
  sd::Stream<int> original(counting(count));
  const sd::Stream<int> constructed = original;
  sd::Stream<int> assigned;
  assigned = original;
  original.fill(-1);
  CHECK(holds(constructed, counting(count)));
  CHECK(holds(assigned, counting(count)));
  assigned = std::as_const(assigned);
  CHECK(holds(assigned, counting(count)));
}

TEST_CASE("move and swap pass the storage on") {
  static_assert(std::is_nothrow_move_constructible_v<sd::Stream<int>>);
  sd::Stream<int> first{1, 2};
  const auto view = first.flat();
  sd::Stream<int> second = std::move(first);
  first = sd::Stream<int>{5, 6, 7};
  std::swap(first, second);
  swap(first, second);
  first.swap(second);
  first += 10;
  CHECK(holds(view, {11, 12}));
  second = std::move(first);
  second += 10;
  CHECK(holds(view, {21, 22}));
}

TEST_CASE("assigning the same shape keeps the storage, and another shape replaces it") {
  sd::Stream<int> stream{1, 2};
  const auto view = stream.flat();
  const sd::Stream<int> pair{3, 4};
  const sd::Stream<int> triple{5, 6, 7};
  stream = pair;
  CHECK(holds(view, {3, 4}));
  stream = pair + 1;
  CHECK(holds(view, {4, 5}));
  SECTION("by a stream") {
    stream = triple;
    CHECK(holds(stream, {5, 6, 7}));
  }
  SECTION("by an expression") {
    stream = triple + 1;
    CHECK(holds(stream, {6, 7, 8}));
  }
  SECTION("by a part of itself") {
    stream = stream.domain(1, 2);
    CHECK(holds(stream, {5}));
  }
  stream.fill(0);
  CHECK(holds(view, {4, 5}));
}

TEST_CASE("upload and download check lengths") {
  sd::Stream<int, 2> stream(sd::Shape{2, 3});
  stream.upload(counting(6));
  std::array<int, 6> out{};
  stream.download(out);
  CHECK(out == std::array{0, 1, 2, 3, 4, 5});
  CHECK_REFUSED(shape_mismatch, "upload ... 5 elements ... {2, 3} ... 6", stream.upload(counting(5, 9)));
  CHECK_REFUSED(shape_mismatch, "download ... 5 elements ... {2, 3}", stream.download(std::span(out).subspan(1)));
  CHECK_REFUSED(shape_mismatch, "Stream ... 7 elements ... {2, 3}", sd::Stream<int, 2>(sd::Shape{2, 3}, counting(7)));
  CHECK(out == std::array{0, 1, 2, 3, 4, 5});
  CHECK(holds(stream, counting(6)));
}

TEST_CASE("upload is done with its range when it returns") {
  const int count = GENERATE(4, 5'000'000);
  std::vector<int> values = counting(count);
  sd::Stream<int> stream(count);
  stream.upload(values);
  std::fill(values.begin(), values.end(), -1);
  CHECK(holds(stream, counting(count)));
}

TEST_CASE("a launch sees the data from before a later upload") {
  sd::Stream<int> input(counting(5000));
  const sd::Stream<int> output = input + 1;
  input.upload(counting(5000, 77));
  CHECK(holds(output, counting(5000, 1)));
  CHECK(holds(input, counting(5000, 77)));
}

TEST_CASE("1000 ping-pong increments need no wait") {
  sd::Stream<int> ping(3000);
  sd::Stream<int> pong(3000);
  for (int round = 0; round < 500; ++round) {
    pong = ping + 1;
    ping = pong + 1;
  }
  CHECK(holds(ping, std::vector<int>(3000, 1000)));
}

TEST_CASE("a stream declared in a loop is freed with its work pending") {
  constexpr int rounds = 100'000;
  sd::Stream<int> result;
  std::vector<std::uint64_t> addresses;
  for (int round = 0; round < rounds; ++round) {
    const sd::Stream<int> local{1, 2, 3, 4};
    result = local + 1;
    addresses.push_back(window_of(local).region.address);
  }
  CHECK(holds(result, {2, 3, 4, 5}));
  // The CPU's memory comes from the system's allocator, which a sanitizer stops from reusing addresses.
  if (!result.device().is_cpu()) {
    std::sort(addresses.begin(), addresses.end());
    CHECK(std::unique(addresses.begin(), addresses.end()) - addresses.begin() < rounds / 10);
  }
}

TEST_CASE("lengths about 8192 work, and the same data works as a matrix") {
  const int count = GENERATE(8191, 8192, 8193, 65536);
  const sd::Stream<int> stream(counting(count));
  CHECK(gives(stream + 1, counting(count, 1)));
  if (count == 65536) {
    CHECK(gives(sd::Stream<int, 2>(sd::Shape{8, 8192}, counting(count)) + 1, counting(count, 1)));
  }
}

TEST_CASE("empty streams go through every call") {
  sd::Stream<int> none(0);
  sd::Stream<int, 2> matrix(sd::Shape{5, 0});
  none.fill(1);
  matrix.fill(1);
  none += 1;
  matrix = matrix + 1;
  matrix.upload(std::vector<int>{});
  matrix.row(4) = none;
  const sd::Stream<int, 2> copy = matrix;
  CHECK(copy.shape() == sd::Shape{5, 0});
  CHECK(holds(copy.to(sd::Device::cpu()), {}));
  CHECK(holds(matrix.flat(), {}));
  CHECK(matrix.reshaped(sd::Shape{0, 9, 9}).size() == 0);
  CHECK(holds(none.domain(0, 0), {}));
  CHECK(gives(sd::Stream<int>() + 1, {}));
  CHECK(sd::Stream<int, 4>(sd::Shape{INT32_MAX, INT32_MAX, INT32_MAX, 0}).size() == 0);
}

TEST_CASE("absurd sizes give a clear error, and leave the device working") {
  CHECK_REFUSED(invalid_argument, "Shape ... -1 ... 0 to 2147483647", sd::Stream<float>(-1));
  CHECK_REFUSED(invalid_argument, "Shape ... 2147483648 ... more axes", sd::Stream<float>(std::int64_t{1} << 31));
  CHECK_REFUSED(invalid_argument, "18446744073709551615", sd::Shape{2, SIZE_MAX});
  CHECK_REFUSED(invalid_argument, "{65536, 65536, 65536, 65536} ... smaller", sd::Shape{65536, 65536, 65536, 65536});
  CHECK_REFUSED(out_of_memory, "1125899906842624 bytes", sd::Stream<float, 3>(sd::Shape{65536, 65536, 65536}));
  CHECK_REFUSED(out_of_memory, "2^63 bytes", sd::Stream<float, 2>(sd::Shape{INT32_MAX, INT32_MAX}));
  CHECK_REFUSED(out_of_memory, "bytes", sd::Stream<std::uint8_t, 3>(sd::Shape{INT32_MAX, INT32_MAX, 2}));
  sd::Stream<int, 2> stream(sd::Shape{1, 2}, {1, 2});
  CHECK_REFUSED(out_of_memory, "bytes", stream = sd::resized(stream, sd::Shape{1 << 25, 1 << 25}));
  CHECK(gives(stream + 1, {2, 3}));
}
