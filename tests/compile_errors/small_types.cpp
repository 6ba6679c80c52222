// Mistakes with small integers, the half types, sd::saturate and atomics on vectors.
#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

void assign(sd::Stream<std::uint8_t>& bytes, sd::Stream<sd::half>& halves, const sd::Stream<double>& wide) {
#if MISUSE == 1  // error: or clamp it with sd::saturate<T>(...). Small integers compute as int
  bytes = sd::min(bytes, 200);
#elif MISUSE == 2  // error: would be narrowed; convert it with sd::cast<T>
  halves = wide;
#elif MISUSE == 3  // error: sd::saturate gives numbers; compare for a bool
  bytes = sd::saturate<bool>(halves);
#elif !MISUSE
  bytes = sd::saturate<std::uint8_t>(sd::min(bytes, 200));
  halves = sd::cast<float>(wide) + sd::saturate<sd::half>(bytes + 1);
#endif
}

void declare() {
  sd::kernel([](sd::Scatter<sd::int2> pairs, sd::Scatter<std::array<int, 2>> arrays, sd::Scatter<bool> flags,
                sd::Scatter<sd::float2x2> matrices) {
#if MISUSE == 4  // error: atomic_compare_exchange cannot compare a whole vector; name one component
    sd::atomic_compare_exchange(pairs(0), sd::int2{}, sd::int2{1, 2});
#elif MISUSE == 5  // error: atomics take numbers and their vectors; name a member
    sd::atomic_add(arrays(0), std::array{1, 2});
#elif MISUSE == 6  // error: atomics take numbers and their vectors; name a member
    sd::atomic_or(flags(0), true);
#elif MISUSE == 7  // error: complex numbers and matrices take only atomic_add and atomic_sub
    sd::atomic_max(matrices(0), sd::float2x2{});
#elif !MISUSE
    sd::atomic_add(matrices(0), sd::float2x2{});
    sd::atomic_compare_exchange(pairs(0).x, 0, 1);
    sd::atomic_add(arrays(0)[1], 2);
    flags(0) |= true;
#endif
  });
}

void limit() {
  sd::kernel([](sd::InOut<std::uint8_t> byte) {
#if MISUSE == 8  // error: or clamp it with sd::saturate<T>(...). Small integers compute as int
    byte = sd::min(byte, 200);
#elif !MISUSE
    byte = sd::saturate<std::uint8_t>(sd::min(byte, 200));
#endif
  });
}

void brighten(sd::Stream<sd::uchar3>& pixels) {
#if MISUSE == 9  // error: it has wrapped before sd::saturate sees it; widen it first
  pixels = sd::saturate<sd::uchar3>(pixels + 100);
#elif !MISUSE
  pixels = sd::saturate<sd::uchar3>(sd::cast<int>(pixels) + 100);
#endif
}
