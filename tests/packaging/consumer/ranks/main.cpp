// A user's program on several ranks. Its stream outlives MPI.
#include <streamdsl/mpi.hpp>

namespace sd = streamdsl;

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  sd::mpi::Stream<int> numbers(MPI_COMM_WORLD, 10);
  numbers = sd::iota(10);
  const bool is_right = numbers.local().size() == 5 && sd::sum(numbers) == 45;
  MPI_Finalize();
  return is_right ? 0 : 1;
}
