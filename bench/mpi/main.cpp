// What splitting a stream costs on one rank, what more ranks gain, and how long their messages take.
#include <cstdarg>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <streamdsl/mpi.hpp>

#include "mpi/timing.hpp"

namespace sd = streamdsl;

namespace bench {
namespace {

using Grid = sd::mpi::Stream<float, 2>;

// With no rounds it is bound by memory, and with some by arithmetic.
template <int Rounds>
constexpr auto stencil = sd::kernel([](sd::Instance it, sd::Gather<float, 2> padded, sd::Out<float> next) {
  const auto row = it.index(0) + 1;
  const auto column = it.index(1);
  auto value =
      0.25f * (padded(row - 1, column) + padded(row + 1, column) + padded(row, column - 1) + padded(row, column + 1));
  for (int round = 0; round < Rounds; ++round) {
    value = sd::sin(value + 0.5f);
  }
  next = value;
});

constexpr int heavy_rounds = 16;

template <int Rounds>
void sweep(Grid& from, Grid& to) {
  from.sweep(sd::mpi::Edges::fixed, [&](sd::Index<2> begin, sd::Index<2> end) {
    stencil<Rounds>.over(begin, end)(from.with_halo(), to.local());
  });
}

std::vector<float> random_floats(std::size_t count) {
  std::minstd_rand engine(1);
  std::uniform_real_distribution<float> distribution;
  std::vector<float> values(count);
  std::generate(values.begin(), values.end(), [&] { return distribution(engine); });
  return values;
}

class Tables {
 public:
  Tables() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    print("%d ranks on %s\n", ranks_, device_.name().c_str());
  }

  void measure_overhead() {
    print("\n| On one rank | Plain stream | mpi::Stream | Ratio | Target |\n|---|---|---|---|---|\n");
    const int side = is_gpu() ? 8192 : 2048;
    const std::vector<float> start = random_floats(sd::Shape{side, side}.size());
    elementwise_overhead(start, true);
    stencil_overhead(side, start);
    elementwise_overhead(random_floats(1024), false);
  }

  void measure_scaling() {
    print("\n| Stencil | One rank | %d ranks | Speed-up | Target | With no overlap |\n|---|---|---|---|---|---|\n",
          ranks_);
    const int side = is_gpu() ? 16384 : 2048;
    const std::vector<float> start = random_floats(rank_ == 0 ? sd::Shape{side, side}.size() : 0);
    const bool has_target = ranks_ == 2 && device_.is_cpu();
    scaling<heavy_rounds>("Bound by arithmetic", side, start, has_target ? 1.6 : 0);
    scaling<0>("Bound by memory", side, start, 0);
  }

  void measure_messages() {
    messages("With almost no work", device_);
    if (is_gpu() && ranks_ > 1) {
      // Ranks that share a GPU wait for their turns on it, which hides what the calls themselves cost.
      messages("The same, with all ranks but the first on the CPU", rank_ == 0 ? device_ : sd::Device::cpu());
    }
  }

 private:
  void messages(const char* title, const sd::Device& device) {
    print("\n| %s | Time |\n|---|---|\n", title);
    for (const int columns : {1, 1 << 14, 1 << 20}) {
      Grid grid(MPI_COMM_WORLD, sd::Shape{2 * ranks_, columns}, 1, device);
      const double seconds = race({{MPI_COMM_WORLD, device, [&] { grid.exchange_halo(sd::mpi::Edges::periodic); }}})[0];
      print("| Periodic `exchange_halo` of %d-byte rows | %.1f µs |\n", 4 * columns, seconds * 1e6);
    }
    const sd::mpi::Stream<float> few(MPI_COMM_WORLD, ranks_, 0, device);
    const double seconds = race({{MPI_COMM_WORLD, device, [&] { static_cast<void>(sd::sum(few)); }}})[0];
    print("| `sum` | %.1f µs |\n", seconds * 1e6);
  }

  [[nodiscard]] bool is_gpu() const { return !device_.is_cpu() && !device_.is_software(); }

  [[gnu::format(printf, 2, 3)]] void print(const char* format, ...) const {
    if (rank_ == 0) {
      std::va_list values;
      va_start(values, format);
      std::vprintf(format, values);
      va_end(values);
      std::fflush(stdout);
    }
  }

  void require(bool is_right, const std::string& name) const {
    if (rank_ == 0 && !is_right) {
      throw std::runtime_error(name + " gave a wrong result");
    }
  }

  void overhead(const std::string& name, bool has_target, std::function<void()> plain, std::function<void()> split) {
    const std::vector<double> times =
        race({{MPI_COMM_SELF, device_, std::move(plain)}, {MPI_COMM_SELF, device_, std::move(split)}});
    const double ratio = times[1] / times[0];
    const char* const verdict = ratio <= 1.05 ? "1.05, met" : "1.05, MISSED";
    print("| %s | %.2f µs | %.2f µs | %.2f | %s |\n", name.c_str(), times[0] * 1e6, times[1] * 1e6, ratio,
          has_target ? verdict : "");
  }

  void elementwise_overhead(const std::vector<float>& start, bool has_target) {
    const std::string size = ", " + std::to_string(start.size()) + " floats";
    const sd::Stream<float> x(start, device_);
    const sd::Stream<float> y(start, device_);
    sd::Stream<float> z(start.size(), device_);
    sd::mpi::Stream<float> split_x(MPI_COMM_SELF, start.size(), 0, device_);
    split_x.fill_from(0, start);
    const sd::mpi::Stream<float> split_y = split_x;
    sd::mpi::Stream<float> split_z = split_x;

    overhead(
        "triad" + size, has_target, [&] { z = x + 3 * y; }, [&] { split_z = split_x + 3 * split_y; });
    require(z.to_vector() == split_z.collect(0), "triad");
    float totals[2] = {};
    overhead(
        "`sum`" + size, has_target, [&] { totals[0] = sd::sum(x); }, [&] { totals[1] = sd::sum(split_x); });
    require(totals[0] == totals[1], "sum");
    overhead(
        "scan" + size, has_target, [&] { sd::inclusive_scan(z, x, 0, std::plus<>{}); },
        [&] { sd::inclusive_scan(split_z, split_x, 0, std::plus<>{}); });
    require(z.to_vector() == split_z.collect(0), "scan");
  }

  void stencil_overhead(int side, const std::vector<float>& start) {
    sd::Stream<float, 2> padded(sd::Shape{side + 2, side}, device_);
    sd::Stream<float, 2> padded_next = padded;  // As two streams that take turns would be.
    const sd::View<float, 2> next = padded_next.domain({1, 0}, {side + 1, side});
    padded.domain({1, 0}, {side + 1, side}).upload(start);
    Grid from(MPI_COMM_SELF, next.shape(), 1, device_);
    Grid to = from;
    from.fill_from(0, start);
    overhead(
        "5-point stencil, " + square(side), true, [&] { stencil<0>(padded, next); }, [&] { sweep<0>(from, to); });
    require(next.to_vector() == to.collect(0), "the stencil");
  }

  template <int Rounds>
  void scaling(const std::string& name, int side, const std::vector<float>& start, double target) {
    Grid alone_from(MPI_COMM_SELF, sd::Shape{rank_ == 0 ? side : 0, side}, 1, device_);
    Grid from(MPI_COMM_WORLD, sd::Shape{side, side}, 1);
    Grid alone_to = alone_from;
    Grid to = from;
    alone_from.fill_from(0, start);
    from.fill_from(0, start);
    Grid other_to = to;
    const auto exchange_first = [&] {
      from.exchange_halo();
      stencil<Rounds>(from.with_halo(), other_to.local());
    };
    const std::vector<double> times = race({{MPI_COMM_SELF, device_, [&] { sweep<Rounds>(alone_from, alone_to); }},
                                            {MPI_COMM_WORLD, device_, [&] { sweep<Rounds>(from, to); }},
                                            {MPI_COMM_WORLD, device_, exchange_first}});
    const std::vector<float> expected = alone_to.collect(0);
    require(to.collect(0) == expected, name);
    require(other_to.collect(0) == expected, name);
    const double gain = times[0] / times[1];
    const char* const verdict = gain >= target ? "1.6, met" : "1.6, MISSED";
    print("| %s, %s | %.3f ms | %.3f ms | %.2f | %s | %.3f ms |\n", name.c_str(), square(side).c_str(), times[0] * 1e3,
          times[1] * 1e3, gain, target != 0 ? verdict : "", times[2] * 1e3);
  }

  static std::string square(int side) { return std::to_string(side) + " × " + std::to_string(side); }

  sd::Device device_ = sd::mpi::default_device(MPI_COMM_WORLD);
  int rank_ = 0;
  int ranks_ = 1;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  if (argc > 1) {
    std::fputs("Usage: mpirun -n RANKS streamdsl_bench_mpi\nIt has no options. STREAMDSL_DEVICE picks the device.\n",
               stderr);
    return std::string(argv[1]) == "--help" ? 0 : 2;
  }
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
#ifdef _OPENMP
  omp_set_num_threads(1);  // So that only ranks add cores.
#endif
  try {
    bench::Tables tables;
    tables.measure_overhead();
    tables.measure_scaling();
    tables.measure_messages();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "streamdsl_bench_mpi: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
