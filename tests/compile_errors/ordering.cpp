// Misuses of comparators, merge, the searches and sd::unordered.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void order(sd::Stream<int>& x, const sd::Stream<float>& y, sd::Stream<sd::int2>& points) {
#if MISUSE == 1  // error: a comparator may capture values, but not streams
  sd::sort(x, [&y](auto a, auto b) { return sd::gather(y, a) < sd::gather(y, b); });
#elif MISUSE == 2  // error: the comparator must return one condition
  sd::sort(points, [](auto a, auto b) { return a < b; });
#elif MISUSE == 3  // error: sd::merge takes two inputs of one element type
  static_cast<void>(sd::merge(x, y));
#elif MISUSE == 4  // error: put one value in a stream
  static_cast<void>(sd::lower_bound(x, 3));
#elif MISUSE == 5  // error: sd::unordered follows an operator
  sd::scatter(x, x, 1, sd::unordered);
#elif MISUSE == 6  // error: such as a.x < b.x, and not a number
  sd::sort(x, [](auto a, auto b) { return a - b; });
#elif !MISUSE
  sd::sort(points, [](auto a, auto b) { return a.x < b.x; });
  static_cast<void>(sd::merge(sd::cast<float>(x), y));
  static_cast<void>(sd::lower_bound(x, y));
#endif
}
