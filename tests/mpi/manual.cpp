// The code that docs/mpi.md quotes.
#include "mpi/world.hpp"

using namespace support;

TEST_CASE("the manual's first split stream", "[mpi][docs]") {
  world();
  sd::mpi::Stream<float> x(MPI_COMM_WORLD, 1000), y(MPI_COMM_WORLD, 1000);
  x = sd::iota<float>(1000);                 // Each rank computes its own rows.
  y = 2 * x + 1;                             // No message is sent.
  float total = sd::sum(y);                  // 1,000,000 on every rank
  std::vector<float> result = y.collect(0);  // 1, 3, 5, ... on rank 0, and empty on the others

  CHECK(total == 1'000'000);
  CHECK(same(result, tabulate(world().rank == 0 ? 1000 : 0, [](int i) { return static_cast<float>(2 * i + 1); })));
}

TEST_CASE("the manual's stencil", "[mpi][docs]") {
  world();
  constexpr auto smooth = sd::kernel([](sd::Instance it, sd::Gather<float> padded, sd::Out<float> mean) {
    auto i = it.index(0) + 1;  // The halo comes first.
    mean = (padded(i - 1) + 2 * padded(i) + padded(i + 1)) / 4;
  });
  sd::mpi::Stream<float> u(MPI_COMM_WORLD, 6, /*halo=*/1), v = u;
  u.fill_from(0, {16, 0, 0, 0, 0, 0});

  u.exchange_halo(sd::mpi::Edges::periodic);
  smooth(u.with_halo(), v.local());  // 8, 4, 0, 0, 0, 4

  CHECK(has_part_of(v, {8, 4, 0, 0, 0, 4}));

  v.sweep(sd::mpi::Edges::periodic, [&](sd::Index<1> begin, sd::Index<1> end) {
    smooth.over(begin, end)(v.with_halo(), u.local());  // 6, 4, 1, 0, 1, 4
  });

  CHECK(has_part_of(u, {6, 4, 1, 0, 1, 4}));
}
