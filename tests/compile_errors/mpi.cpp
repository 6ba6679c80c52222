// A split stream where only one process's elements would be seen.
#include <streamdsl/mpi.hpp>

namespace sd = streamdsl;

constexpr auto twice = sd::kernel([](sd::In<int> x, sd::Out<int> y) { y = 2 * x; });

void misuse([[maybe_unused]] sd::mpi::Stream<int>& split, [[maybe_unused]] sd::Stream<int>& plain) {
#if MISUSE == 1  // error: does not fit a stream of one process
  plain = split + 1;
#elif MISUSE == 2   // error: a kernel runs on one rank's rows
  twice(split + 1, plain);
#elif MISUSE == 3   // error: a kernel runs on one rank's rows
  twice(plain, split);
#elif MISUSE == 4   // error: cannot read other ranks' rows
  split = sd::gather(split, plain);
#elif MISUSE == 5   // error: cannot read other ranks' rows
  split = sd::resized(split, sd::Shape{9});
#elif MISUSE == 6   // error: this call works within one process
  sd::sort(split);
#elif MISUSE == 7   // error: this call works within one process
  sd::inclusive_scan(plain, split, 0, std::plus<>{});
#elif MISUSE == 8   // error: this call works within one process
  sd::histogram(plain, split);
#elif MISUSE == 9   // error: and not a const one
  sd::inclusive_scan(std::as_const(split), split, 0, std::plus<>{});
#elif MISUSE == 10  // error: a const stream, or a view of one, cannot be written
  std::as_const(split) += 1;
#elif MISUSE == 11  // error: cannot be reshaped
  split = split.flat();
#elif MISUSE == 12  // error: cannot be reassigned
  split.unsqueezed(1) = 0;
#else
  plain = split.local() + 1;
  twice(split.local() + 1, plain);
  twice(plain, split.local());
  split = sd::gather(plain, split);
  split = sd::resized(plain, sd::Shape{9});
  sd::sort(split.local());
  sd::inclusive_scan(split, split, 0, std::plus<>{});
  sd::histogram(plain, split.local());
  split += 1;
#endif
}
