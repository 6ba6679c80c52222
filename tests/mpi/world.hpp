// Starts MPI for the tests, and compares split streams with whole ones. Tests use CHECK rather than REQUIRE, since a
// rank that left a test early would keep the others waiting.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <streamdsl/mpi.hpp>

#include "support/streams.hpp"

namespace support {

class World {
 public:
  int rank = 0;
  int size = 0;

  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended == 0) {
      MPI_Finalize();
    }
  }

  [[nodiscard]] int last() const { return size - 1; }
  [[nodiscard]] bool is_last() const { return rank == last(); }
};

inline const World& world() {
  static const World started;
  return started;
}

inline MPI_Comm everyone() {
  world();
  return MPI_COMM_WORLD;
}

// It matters on a machine with several GPUs.
inline sd::Device own_device() {
  return sd::mpi::default_device(everyone());
}

template <class T, int N>
sd::mpi::Stream<T, N> split(const sd::Shape<N>& shape, const std::vector<T>& elements, std::int64_t halo = 0) {
  sd::mpi::Stream<T, N> stream(everyone(), shape, halo);
  stream.fill_from(0, elements);
  return stream;
}

template <class T>
sd::mpi::Stream<T> split(const std::vector<T>& elements, std::int64_t halo = 0) {
  return split(sd::Shape{elements.size()}, elements, halo);
}

// Whether this rank's rows are those of the whole. It sends no message.
template <class T, int N>
Verdict has_part_of(const sd::mpi::Stream<T, N>& stream, const std::vector<T>& whole) {
  if (stream.size() != whole.size()) {
    return {std::to_string(stream.size()) + " elements in all, not " + std::to_string(whole.size())};
  }
  const auto first = whole.begin() + (whole.empty() ? 0 : stream.offset() * (std::ssize(whole) / stream.extent(0)));
  return holds(stream.local(), std::vector<T>(first, first + std::ssize(stream.local())));
}

}  // namespace support
