// How rows are dealt out, and a split stream's transfers and value semantics.
#include "mpi/world.hpp"
#include "support/structs.hpp"

using namespace support;

TEST_CASE("every row has one owner, and shares differ by at most one row", "[mpi]") {
  for (int ranks = 1; ranks <= 9; ++ranks) {
    for (const std::int64_t rows : {0, 1, 2, 7, 8, 9, 1000, std::numeric_limits<int>::max()}) {
      const sd::detail::mpi::Partition partition{rows, ranks};
      std::int64_t next = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const auto own = partition.rows_of(rank);
        CHECK(own.first == std::exchange(next, own.end));
        CHECK(own.count() == rows / ranks + (rank < rows % ranks ? 1 : 0));
        CHECK((own.count() == 0 || (partition.owner_of(own.first) == rank && partition.owner_of(own.end - 1) == rank)));
      }
      CHECK(next == rows);
    }
  }
}

TEST_CASE("a new stream is zeros, and the ranks' rows follow each other", "[mpi]") {
  const int rows = GENERATE(0, 1, 2, 7);
  const sd::mpi::Stream<float, 3> stream(everyone(), sd::Shape{rows, 2, 3}, 2);
  const std::int64_t own = stream.local().extent(0);
  std::int64_t so_far = 0;
  MPI_Scan(&own, &so_far, 1, MPI_INT64_T, MPI_SUM, everyone());
  CHECK(stream.offset() == so_far - own);
  CHECK((!world().is_last() || so_far == rows));
  CHECK(stream.shape() == sd::Shape{rows, 2, 3});
  CHECK(stream.empty() == (rows == 0));
  CHECK(stream.halo() == 2);
  CHECK(stream.communicator() == everyone());
  CHECK(stream.device().is_cpu() == sd::default_device().is_cpu());
  CHECK(stream.with_halo().shape() == sd::Shape{own + 4, 2, 3});
  CHECK(holds(stream.with_halo(), std::vector<float>(stream.with_halo().size())));
}

TEST_CASE("any rank can fill a stream, and any can collect it", "[mpi]") {
  const auto size = GENERATE(sd::int2{0, 3}, sd::int2{3, 0}, sd::int2{1, 5}, sd::int2{2, 1}, sd::int2{1001, 333});
  const auto elements = random_bits<std::uint8_t>(size.x * size.y, 1);
  const std::vector<std::uint8_t> none;
  for (int root = 0; root < world().size; ++root) {
    sd::mpi::Stream<std::uint8_t, 2> stream(everyone(), sd::Shape{size.x, size.y}, 1);
    stream.fill_from(root, world().rank == root ? elements : none);
    CHECK(has_part_of(stream, elements));
    const int collector = world().last() - root;
    const auto& expected = world().rank == collector ? elements : none;
    CHECK(same(stream.collect(collector), expected));
    std::vector<std::uint8_t> range(expected.size());
    stream.collect(collector, range);
    CHECK(same(range, expected));
  }
}

TEST_CASE("bools, padded structs and braced lists travel too", "[mpi]") {
  const std::vector<bool> flags = random_bits<bool>(11, 2);
  CHECK(same(split(flags).collect(0), world().rank == 0 ? flags : std::vector<bool>{}));
  const auto readings = tabulate(5, [](int i) { return Reading{static_cast<std::int8_t>(i), i / 3.0, 7}; });
  CHECK(has_part_of(split(readings, 1), readings));
  sd::mpi::Stream<int> numbers(everyone(), 4);
  numbers.fill_from(0, {5, 6, 7, 8});
  CHECK(has_part_of(numbers, {5, 6, 7, 8}));
}

TEST_CASE("a long message goes in parts, and keeps its order", "[mpi]") {
  const auto communicator = sd::detail::mpi::Communicator::of("test", everyone());
  const int before = (world().rank + world().last()) % world().size;
  const auto sent = counting(25, 100 * world().rank);
  std::vector<int> received(25);
  sd::detail::mpi::Messages messages(*communicator, 7);
  messages.receive(before, received.data(), 100);
  messages.send((world().rank + 1) % world().size, sent.data(), 100);
  messages.wait();
  CHECK(same(received, counting(25, 100 * before)));
}

TEST_CASE("a copy is deep, assignment keeps the halo's width, and a move takes everything", "[mpi]") {
  sd::mpi::Stream<int> first = split(counting(7), 2);
  first.with_halo().domain(0, 1).upload({-1});
  sd::mpi::Stream<int> copy = first;
  CHECK(holds(copy.with_halo(), first.with_halo().to_vector()));
  first.fill(9);
  CHECK(has_part_of(first, std::vector(7, 9)));
  CHECK(first.with_halo().to_vector()[0] == -1);
  CHECK(has_part_of(copy, counting(7)));

  sd::mpi::Stream<int> narrow(everyone(), 7, 1);
  const auto view = narrow.local();
  narrow = copy;
  CHECK(narrow.halo() == 1);
  CHECK(holds(view, copy.local().to_vector()));

  const auto longer = split(counting(8, 3));
  narrow = longer;
  CHECK(narrow.halo() == 1);
  CHECK(has_part_of(narrow, counting(8, 3)));
  CHECK(narrow.with_halo().to_vector().back() == 0);
  CHECK(holds(view, copy.local().to_vector()));

  sd::mpi::Stream<int> placeholder;
  CHECK(placeholder.empty());
  placeholder = copy;
  CHECK(placeholder.halo() == 2);
  narrow = std::move(placeholder);
  swap(narrow, first);
  CHECK(first.halo() == 2);
  CHECK(has_part_of(first, counting(7)));
}

TEST_CASE("a stream works on part of the world, and outlives its communicator", "[mpi]") {
  MPI_Comm team = MPI_COMM_NULL;
  const int colour = world().rank % 2;
  MPI_Comm_split(everyone(), colour, -world().rank, &team);
  sd::mpi::Stream<int> numbers(team, 5 + colour);
  CHECK(numbers.communicator() == team);
  MPI_Comm_free(&team);
  CHECK(numbers.communicator() == MPI_COMM_NULL);
  numbers.fill_from(0, counting(5 + colour));
  CHECK(has_part_of(numbers, counting(5 + colour)));
  CHECK(sd::sum(numbers) == 10 + 5 * colour);
}

TEST_CASE("the library's messages never meet the user's", "[mpi]") {
  int received = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, everyone(), &request);
  auto numbers = split(counting(6), 1);
  numbers.exchange_halo(sd::mpi::Edges::periodic);
  const int sent = 77;
  MPI_Send(&sent, 1, MPI_INT, world().rank, 0, everyone());
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(received == sent);
}

TEST_CASE("before MPI starts and after it ends, calls throw and streams can still be read", "[.][lifetime]") {
  CHECK_REFUSED(invalid_argument, "mpi::Stream: MPI is not running", sd::mpi::Stream<int>(MPI_COMM_WORLD, 3));
  auto numbers = split(counting(6), 1);
  MPI_Finalize();
  CHECK_REFUSED(invalid_argument, "sum: MPI is not running", sd::sum(numbers));
  CHECK_REFUSED(invalid_argument, "exchange_halo: MPI is not running", numbers.exchange_halo());
  CHECK(has_part_of(numbers, counting(6)));
}

// It needs about 25 GiB of memory.
TEST_CASE("a stream past 2^32 elements is filled, summed and collected", "[.][large]") {
  const sd::Shape shape{5, (1 << 30) + 3};
  std::vector<std::uint8_t> elements(world().rank == 0 ? shape.size() : 0);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = static_cast<std::uint8_t>(i % 251);
  }
  const auto stream = split(shape, elements);
  const std::uint64_t rest = shape.size() % 251;
  CHECK(sd::sum(stream) == shape.size() / 251 * (251 * 250 / 2) + rest * (rest - 1) / 2);
  CHECK(same(stream.collect(0), elements));
}
