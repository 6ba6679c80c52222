// Misuses of views, and of the host's memory.
#include <span>
#include <vector>

#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void misuse([[maybe_unused]] sd::Stream<int>& line, [[maybe_unused]] sd::Stream<int, 4>& batch,
            [[maybe_unused]] std::vector<int>& host) {
#if MISUSE == 1  // error: transposed needs rank 2 or more
  line.transposed();
#elif MISUSE == 2  // error: unsqueezed would pass rank 4
  batch.unsqueezed(0);
#elif MISUSE == 3  // error: read needs one index for each axis
  static_cast<void>(batch.read(0));
#elif MISUSE == 4  // error: a view of a temporary range would outlive it
  static_cast<void>(sd::wrap(std::vector<int>(3)));
#elif MISUSE == 5  // error: sd::wrap takes host memory with data() and size()
  static_cast<void>(sd::wrap(host.data(), sd::Shape{3}));
#elif MISUSE == 6  // error: a const stream, or a view of one, cannot be written
  sd::wrap(std::as_const(host)).fill(0);
#else
  line.unsqueezed(1).transposed();
  static_cast<void>(batch.read(0, 0, 0, 0));
  static_cast<void>(sd::wrap(std::span(host.data(), 3)));
#endif
}
