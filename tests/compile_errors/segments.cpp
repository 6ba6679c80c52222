// Misuses of the algorithms on segments, runs and axes.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void fold(sd::Stream<float>& x, const sd::Stream<int>& keys, sd::Stream<float, 2>& table) {
#if MISUSE == 1  // error: a scan's output has the rank of its input
  sd::inclusive_scan(x, table, 0, std::plus<>{}, 1);
#elif MISUSE == 2  // error: this algorithm takes streams of rank 1; use flat()
  static_cast<void>(sd::reduce_by_key(keys, table, std::plus<>{}));
#elif MISUSE == 3  // error: the offsets are integers of rank 1
  sd::reduce_segments(x, table.flat(), x, 0, std::plus<>{});
#elif MISUSE == 4  // error: a mask has one condition for each element
  static_cast<void>(sd::filter(x, sd::zip(keys, keys)));
#elif MISUSE == 5  // error: an algorithm writes to a stream or a view, and not a const one
  sd::partition(keys, [](auto key) { return key > 0; });
#elif MISUSE == 6  // error: to scan along an axis, name it after the operator
  sd::inclusive_scan(table, table, 0, std::plus<>{});
#elif MISUSE == 7  // error: sd::partition takes a lambda
  sd::partition(x, keys > 0);
#elif !MISUSE
  sd::inclusive_scan(table, table, 0, std::plus<>{}, 1);
  static_cast<void>(sd::reduce_by_key(keys, table.flat(), std::plus<>{}));
  sd::reduce_segments(x, table.flat(), keys, 0, std::plus<>{});
  static_cast<void>(sd::filter(x, keys));
  sd::partition(x, [](auto key) { return key > 0; });
#endif
}
