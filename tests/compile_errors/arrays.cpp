// Misuses of views of expressions, shifted, take and concatenate, and expressions taken for host values.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

bool misuse([[maybe_unused]] sd::Stream<float>& x, [[maybe_unused]] const sd::Stream<int, 2>& m,
            [[maybe_unused]] const sd::Stream<sd::float2>& points) {
#if MISUSE == 1  // error: has no operator[]; use x.read(i)
  return (x + 1)[3] > 0;
#elif MISUSE == 2   // error: for one bool use sd::count(x != y) == 0
  bool b = all(x == x);
  return b;
#elif MISUSE == 3   // error: sd::count(e) != 0
  if (sd::any(x > 0)) {
    return true;
  }
#elif MISUSE == 4   // error: sd::shifted needs one offset for each axis
  sd::shifted(m, {1});
#elif MISUSE == 5   // error: sd::take needs indices of rank 1
  sd::take(x, m, 0);
#elif MISUSE == 6   // error: sd::concatenate joins pieces of one rank
  sd::concatenate(0, x, m);
#elif MISUSE == 7   // error: sd::concatenate joins scalars, or elements of one type
  sd::concatenate(0, x, points);
#elif MISUSE == 8   // error: write to a stream or view
  (x + 1).reversed(0) = x;
#elif MISUSE == 9   // error: sd::filter(x, mask)
  x = x[x > 1];
#elif MISUSE == 10  // error: a mask is not a list of positions
  sd::take(x, x > 1, 0);
#elif MISUSE == 11  // error: a mask is not a list of positions
  sd::gather(x, x > 1);
#elif MISUSE == 12  // error: a mask is not a list of positions
  sd::scatter(x, x > 1, 0.F);
#elif !MISUSE
  sd::gather(x, sd::cast<int>(x > 1));
  sd::shifted(m, {1, 0});
  sd::take(x, m.flat(), 0);
  sd::concatenate(0, x, m.row(0));
  x.reversed(0) = x + 1;
  return (x + 1).read(3) > 0 || sd::count(x != x) == 0;
#endif
}
