// Which device each rank works on. The hidden tests run with two Vulkan devices.
#include "mpi/world.hpp"

using namespace support;

TEST_CASE("ranks may be on different kinds of device", "[mpi]") {
  const sd::Device usual = own_device();
  const sd::Device device = world().is_last() ? sd::Device::cpu() : usual;
  sd::mpi::Stream<int> numbers(everyone(), 6, 1, device);
  numbers.fill_from(0, counting(6));
  numbers.exchange_halo(sd::mpi::Edges::periodic);
  CHECK(numbers.device() == device);
  CHECK(sd::sum(numbers) == 15);
  CHECK(numbers.with_halo().to_vector()[0] == (numbers.offset() + 5) % 6);
}

TEST_CASE("the ranks of a machine take its GPUs in turn, whatever their communicator", "[.][gpus_in_turn]") {
  const sd::Device expected = sd::Device::vulkan(world().rank % 2);
  CHECK(sd::devices().size() == 3);
  CHECK(sd::mpi::default_device(everyone()) == expected);
  CHECK(sd::mpi::default_device(MPI_COMM_SELF) == expected);
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(everyone(), 0, -world().rank, &reversed);
  CHECK(sd::mpi::default_device(reversed) == expected);
  MPI_Comm_free(&reversed);

  const auto numbers = split(counting(6));
  CHECK(numbers.device() == expected);
  CHECK(sd::sum(numbers) == 15);
}

TEST_CASE("a GPU that STREAMDSL_DEVICE numbers serves every rank", "[.][numbered_gpu]") {
  CHECK(split(counting(6)).device() == sd::Device::vulkan(1));
}
