// Misuses of the sorts of rows and segments.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void sort_parts(sd::Stream<float>& keys, const sd::Stream<float>& fixed, const sd::Stream<sd::float2>& points) {
#if MISUSE == 1  // error: the offsets are integers of rank 1
  sd::sort_segments(keys, fixed);
#elif MISUSE == 2  // error: an algorithm writes to a stream or a view, and not a const one
  sd::sort_along(fixed, 0);
#elif MISUSE == 3  // error: sd::top_k takes scalars
  static_cast<void>(sd::top_k(points, 1));
#elif MISUSE == 4  // error: sd::sort_along takes no comparator
  sd::sort_along(keys, 0, std::greater<>{});
#elif !MISUSE
  sd::sort_segments(keys, sd::cast<int>(fixed));
  sd::sort_along(keys, 0);
  static_cast<void>(sd::top_k(fixed + sd::dot(points, points), 1));
#endif
}
