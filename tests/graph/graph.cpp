// Recording work, and running it again.
#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "support/checked.hpp"
#include "support/output.hpp"
#include "support/streams.hpp"

using namespace support;

namespace {

template <class Work>
sd::Graph recorded(const Work& work) {
  return sd::record(sd::default_device(), work);
}

// Streams that would take over any memory which a graph had let go.
std::vector<sd::Stream<int>> squatters() {
  std::vector<sd::Stream<int>> streams;
  for (int count = 1; count < 100'000; count += count / 4 + 1) {
    streams.emplace_back(count).fill(-1);
  }
  return streams;
}

bool are_untouched(const std::vector<sd::Stream<int>>& streams) {
  return std::all_of(streams.begin(), streams.end(), [](const auto& stream) { return sd::count(stream != -1) == 0; });
}

constexpr auto repeat = sd::kernel([](sd::In<int> x, sd::Push<int> out) { out.push(x); });

}  // namespace

TEST_CASE("recording runs nothing, and each run is in program order with other calls", "[graph]") {
  sd::Stream<int> x{1, 2};
  sd::Stream<int> y(2);
  int step = 10;
  const sd::Graph graph = recorded([&] {
    y = x + step;
    x = y * 2;
  });
  step = 0;
  CHECK(holds(x, {1, 2}));
  graph.run();
  x += 1;
  graph.run();
  CHECK(holds(x, {66, 70}));
  x.upload({0, 1});
  graph.run();
  x.upload({5, 5});
  CHECK(holds(y, {10, 11}));
}

TEST_CASE("a graph runs any number of times without a wait, and may die with its runs pending", "[graph]") {
  sd::Stream<int> x(1000);
  {
    const sd::Graph graph = recorded([&] {
      for (int i = 0; i < 200; ++i) {
        x += 1;
      }
    });
    for (int run = 0; run < 40; ++run) {
      graph.run();
    }
  }
  CHECK(holds(x, std::vector(1000, 8000)));
}

TEST_CASE("a graph keeps its streams alive, and makes its own afresh in each run", "[graph]") {
  const int count = GENERATE(3, 5000);
  sd::Stream<int> total(count);
  sd::Graph graph;
  graph.run();
  {
    const sd::Stream<int> before(counting(count));
    graph = recorded([&] {
      sd::Stream<int> zeros(count);
      sd::Stream<int> uploaded(counting(count, 100));
      sd::Stream<int> copied = before;
      zeros += 1;
      uploaded += zeros;
      copied += uploaded;
      total += copied;
    });
  }
  const auto others = squatters();
  graph.run();
  graph.run();
  CHECK(holds(total, tabulate(count, [](int i) { return 2 * (2 * i + 101); })));
  CHECK(are_untouched(others));
}

TEST_CASE("a graph keeps arguments that are too long to push", "[graph]") {
  constexpr auto add_up = sd::kernel([](sd::Uniform<sd::long4> a, sd::Uniform<sd::long4> b, sd::Uniform<sd::long4> c,
                                        sd::Uniform<sd::long4> d, sd::InOut<sd::long4> x) { x += a + b + c + d; });
  sd::Stream<sd::long4> x(1);
  const sd::long4 term{1, 2, 3, 4};
  const sd::Graph graph = recorded([&] { add_up(term, term, term, term, x); });
  const auto others = squatters();
  graph.run();
  CHECK(holds(x, {{4, 8, 12, 16}}));
  CHECK(are_untouched(others));
}

TEST_CASE("the algorithms that do not wait can be recorded", "[graph]") {
  constexpr int count = 20'000;
  sd::Stream<std::uint32_t> keys(count);
  sd::Stream<std::uint32_t> sums(count);
  sd::Stream<std::uint32_t> counts(10);
  sd::Stream<std::uint32_t> halves(2);
  sd::Stream<std::uint32_t> total(1);
  const sd::Graph graph = recorded([&] {
    sd::sort(keys);
    sd::inclusive_scan(sums, keys, 0, std::plus<>{});
    sd::histogram(counts, keys);
    sd::scatter(counts, keys, 1, [scale = 2U](auto a, auto b) { return a + b * (scale / 2U); });
    sd::reduce_into(halves, keys, 0, std::plus<>{});
    sd::reduce_into(total, keys, 0, std::plus<>{});
  });
  const auto others = squatters();
  for (const unsigned seed : {1U, 2U}) {
    std::vector values = random_numbers<std::uint32_t>(count, 0, 9, seed);
    keys.upload(values);
    graph.run();
    std::sort(values.begin(), values.end());
    CHECK(holds(keys, values));
    CHECK(holds(counts, tabulate(10, [&](int bin) {
                  return 2 * static_cast<std::uint32_t>(std::count(values.begin(), values.end(), bin));
                })));
    std::partial_sum(values.begin(), values.end(), values.begin());
    CHECK(holds(sums, values));
    CHECK(holds(halves, {values[count / 2 - 1], values.back() - values[count / 2 - 1]}));
    CHECK(holds(total, {values.back()}));
  }
  CHECK(are_untouched(others));
}

TEST_CASE("a call that waits throws while recording, and the recording can go on", "[graph]") {
  sd::Stream<int> x{1, 2};
  const sd::Event event = x.device().mark();
  const sd::Graph graph = recorded([&] {
    x += 1;
    CHECK_REFUSED(invalid_argument, "download ... cannot be recorded", x.to_vector());
    CHECK_REFUSED(invalid_argument, "sum ... cannot be recorded ... sum_along", sd::sum(x));
    CHECK_REFUSED(invalid_argument, "argmax ... cannot be recorded", sd::argmax(x));
    CHECK_REFUSED(invalid_argument, "filter ... cannot be recorded", sd::filter(x, [](auto v) { return v > 0; }));
    CHECK_REFUSED(invalid_argument, "Push ... cannot be recorded", repeat(1 + x, x));
    CHECK_REFUSED(invalid_argument, "finish ... cannot be recorded", x.device().finish());
    CHECK_REFUSED(invalid_argument, "mark ... cannot be recorded", x.device().mark());
    CHECK_REFUSED(invalid_argument, "wait ... cannot be recorded", event.wait());
    CHECK_REFUSED(invalid_argument, "recording already", recorded([] {}));
    x += 1;
  });
  graph.run();
  CHECK(holds(x, {3, 4}));
}

TEST_CASE("an exception abandons the recording", "[graph]") {
  sd::Stream<int> x{1};
  CHECK_THROWS_AS(recorded([&] {
                    x += 1;
                    throw std::logic_error("stop");
                  }),
                  std::logic_error);
  x += 10;
  CHECK(holds(x, {11}));
}

TEST_CASE("work for another device is refused while recording", "[graph][vulkan]") {
  for (const auto& [device, other] :
       {std::pair(sd::Device::cpu(), sd::Device::vulkan()), std::pair(sd::Device::vulkan(), sd::Device::cpu())}) {
    sd::Stream<int> x({1}, other);
    CHECK_REFUSED(device_mismatch, "the graph is for " + device.id(), sd::record(device, [&x] { x += 1; }));
    CHECK(holds(x, {1}));
  }
}

TEST_CASE("a graph may run another, and other threads are not recorded", "[graph]") {
  sd::Stream<int> x{1};
  sd::Stream<int> y{1};
  const sd::Graph outer = [&] {
    const sd::Graph inner = recorded([&] { x *= 2; });
    return recorded([&] {
      x += 1;
      inner.run();
      std::thread([&] { y += 1; }).join();
      x += 1;
    });
  }();
  outer.run();
  outer.run();
  CHECK(holds(x, {13}));
  CHECK(holds(y, {2}));
}

TEST_CASE("each run of a graph prints and is checked", "[graph][checked]") {
  const CheckedMode checked;
  constexpr auto watch = sd::kernel([](sd::Instance it, sd::In<int> x) {
    it.print("{}", x);
    it.check(x < 3, "too large");
  });
  sd::Stream<int> x{0};
  const sd::Graph graph = recorded([&] {
    x += 1;
    watch(x);
  });
  CHECK(output_of([&] {
          graph.run();
          graph.run();
          checked.finish();
          graph.run();
          CHECK_REFUSED(device_fault, "too large", checked.finish());
        }) == "1\n2\n3\n");
}
