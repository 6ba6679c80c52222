// Misuses of the algorithms.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

struct Couple {
  float first;
  int second;
};
STREAMDSL_STRUCT(Couple, first, second);

using Floats = sd::Stream<float>;
using Ints = sd::Stream<int>;

void write(Floats& x, const Floats& fixed, sd::Stream<float, 2>& matrix, Ints& numbers) {
#if MISUSE == 1  // error: an algorithm writes to a stream or a view, and not a const one
  sd::sort(fixed);
#elif MISUSE == 2   // error: an algorithm writes to a stream or a view, and not a const one
  sd::sort_by_key(x, fixed + 1);
#elif MISUSE == 3   // error: an algorithm writes to a stream or a view, and not a const one
  sd::reduce_into(fixed.domain(0, 1), x, 0, std::plus<>{});
#elif MISUSE == 4   // error: this algorithm takes streams of rank 1; use flat()
  sd::sort(matrix);
#elif MISUSE == 5   // error: this algorithm takes streams of rank 1; use flat()
  sd::inclusive_scan(x, matrix, 0, std::plus<>{});
#elif MISUSE == 6   // error: would be narrowed; convert it with sd::cast<T>
  sd::inclusive_scan(numbers, x, 0, std::plus<>{});
#elif MISUSE == 15  // error: this writes to a temporary stream
  sd::sort(sd::eval(x));
#elif MISUSE == 16  // error: this algorithm takes streams of rank 1; use flat()
  static_cast<void>(sd::argsort(matrix));
#elif !MISUSE
  static_cast<void>(sd::argsort(matrix.flat(), std::greater<>{}));
  sd::sort_by_key(sd::eval(-x), x);
  sd::sort(matrix.flat());
  sd::sort_by_key(x, matrix.row(0));
  sd::reduce_into(x.domain(0, 1), fixed, 0, std::plus<>{});
  sd::inclusive_scan(numbers, sd::cast<int>(matrix.flat()), 0, std::plus<>{});
#endif
}

void search(const sd::Stream<Couple>& pairs, const Floats& x) {
#if MISUSE == 7  // error: sd::min_value and sd::max_value take scalars and vectors
  static_cast<void>(sd::min_value(pairs));
#elif MISUSE == 8   // error: sd::argmin and sd::argmax take scalars
  static_cast<void>(sd::argmax(pairs));
#elif MISUSE == 9   // error: the predicate must return one condition
  static_cast<void>(sd::filter(pairs, [](auto pair) { return pair; }));
#elif MISUSE == 10  // error: a predicate may capture values, but not streams
  static_cast<void>(sd::filter(x, [&x](auto value) { return value > x; }));
#elif !MISUSE
  static_cast<void>(sd::argmax(sd::map([](auto pair) { return pair.first; }, pairs)));
  static_cast<void>(sd::filter(pairs, [least = sd::min_value(x)](auto pair) { return pair.first > least; }));
#endif
}

void spread(Floats& x, const Floats& values, const Ints& indices) {
#if MISUSE == 11  // error: a histogram's counts are integers or floats
  sd::Stream<bool> flags(3);
  sd::histogram(flags, indices);
#elif MISUSE == 12  // error: an index must be an integer
  sd::histogram(x, values);
#elif MISUSE == 13  // error: an index must be an integer
  sd::scatter(x, values, 1, std::plus<>{});
#elif MISUSE == 14  // error: sd::scatter takes a stream, an expression or one value
  sd::scatter(x, indices, std::vector<float>(3), std::plus<>{});
#elif !MISUSE
  sd::histogram(x, sd::cast<int>(values));
  sd::scatter(x, indices, values, std::plus<>{});
#endif
}
