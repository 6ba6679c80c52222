// Times rival versions of a workload in turns, so that a change in the machine's speed falls on both.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include <streamdsl/streamdsl.hpp>

namespace bench {

/// A barrier that leaves the core idle, for the ranks that sit a measurement out.
inline void rest_until_all_arrive() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  int done = 0;
  for (MPI_Test(&request, &done, MPI_STATUS_IGNORE); done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

struct Contestant {
  MPI_Comm ranks;  ///< MPI_COMM_SELF stands for rank 0 alone.
  streamdsl::Device device;
  std::function<void()> work;

  /// Of one call, on the slowest rank. Every rank of the world calls this.
  [[nodiscard]] double seconds(int calls) const {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double elapsed = 0;
    if (ranks != MPI_COMM_SELF || rank == 0) {
      MPI_Barrier(ranks);
      const double start = MPI_Wtime();
      for (int call = 0; call < calls; ++call) {
        work();
      }
      device.finish();
      elapsed = MPI_Wtime() - start;
    }
    rest_until_all_arrive();
    MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return elapsed / calls;
  }
};

/// For each contestant, the median of 21 samples of about 20 ms.
inline std::vector<double> race(const std::vector<Contestant>& contestants) {
  constexpr std::size_t sample_count = 21;
  constexpr double sample_seconds = 0.02;
  double slowest = 0;
  for (const Contestant& contestant : contestants) {
    static_cast<void>(contestant.seconds(1));  // It compiles the kernels.
    slowest = std::max(slowest, contestant.seconds(4));
  }
  const int calls = static_cast<int>(sample_seconds / slowest) + 1;
  std::vector<std::vector<double>> samples(contestants.size());
  for (std::size_t turn = 0; turn < sample_count * contestants.size(); ++turn) {
    samples[turn % contestants.size()].push_back(contestants[turn % contestants.size()].seconds(calls));
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[sample_count / 2]);
  }
  return medians;
}

}  // namespace bench
