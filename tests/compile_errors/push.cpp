// What a Push cannot take, in the kernel and in the call.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void declare() {
#if MISUSE == 1  // error: this value has another type, or would be narrowed
  sd::kernel([](sd::In<float> x, sd::Push<int> out) { out.push(x); });
#elif MISUSE == 2  // error: an Out is write-only
  sd::kernel([](sd::Out<int> x, sd::Push<int> out) {
    x = 1;
    out.push(x);
  });
#elif !MISUSE
  sd::kernel([](sd::InOut<float> x, sd::Push<int> out) { out.push(sd::cast<int>(x)); });
#endif
}

constexpr auto count_up = sd::kernel([](sd::Instance it, sd::Push<int> out) { out.push(it.index(0)); });

void call(sd::Stream<int>& out, const sd::Stream<int>& fixed, sd::Stream<int, 2>& matrix, sd::Stream<float>& floats) {
#if MISUSE == 3  // error: a Push<T> resizes its argument, so it takes a Stream<T> of rank 1
  count_up.over(0, 3)(out.domain(0, 3));
#elif MISUSE == 4  // error: a Push<T> resizes its argument
  count_up.over(0, 3)(fixed);
#elif MISUSE == 5  // error: a Push<T> resizes its argument
  count_up.over(0, 3)(matrix);
#elif MISUSE == 6  // error: a Push<T> resizes its argument
  count_up.over(0, 3)(floats);
#elif MISUSE == 7  // error: a Push<T> resizes its argument
  count_up.over(0, 3)(out + 1);
#elif MISUSE == 8  // error: a Push<T> resizes its argument
  count_up.over(0, 3)(1);
#elif MISUSE == 9  // error: this kernel has no elementwise stream to give it a domain
  count_up(out);
#elif !MISUSE
  count_up.over(0, fixed.size() + matrix.size() + floats.size())(out);
#endif
}
