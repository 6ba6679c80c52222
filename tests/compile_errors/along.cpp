// NumPy's spellings of reductions, and misuses of ours.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void reduce(sd::Stream<float, 2>& m) {
#if MISUSE == 1  // error: sd::sum takes no axis; use sd::sum_along(x, axis)
  m = sd::sum(m, 1);
#elif MISUSE == 2  // error: use sd::max_value(x), or sd::max_along(x, axis)
  m = m - sd::max(m);
#elif MISUSE == 3  // error: use sd::min_value(x), or sd::min_along(x, axis)
  m = sd::min(2 * m);
#elif MISUSE == 4  // error: use sd::argmax_along(x, axis)
  m = sd::argmax(m, 0);
#elif MISUSE == 5  // error: a lambda sees one element, which has no axis
  m = sd::map([axis = 1](auto x) { return sd::sum_along(x, axis); }, m);
#elif !MISUSE
  static_cast<void>(sd::sum_along(m, 1) + sd::max_along(m, 0) + sd::min(m, 1) + sd::argmax_along(m, 0));
#endif
}
