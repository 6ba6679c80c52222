// What has no derivative, and misuses of the calls that take one.
#include <streamdsl/autodiff.hpp>

namespace sd = streamdsl;

void use(sd::Stream<float>& x, sd::Stream<float>& dx, sd::Stream<float>& y, sd::Stream<float>& dy) {
  const auto backward = [&](auto body) { sd::backward(sd::kernel(body))(sd::dual(x, dx), sd::dual(y, dy)); };
#if MISUSE == 1  // error: a kernel with a Group, and so with shared arrays
  backward([](sd::Group<4> group, sd::In<float> a, sd::Out<float> b) { b = a * group.index(0); });
#elif MISUSE == 2  // error: only a sum of floats or doubles has a derivative
  backward([](sd::In<float> a, sd::Scatter<float> b) { sd::atomic_max(b(0), a); });
#elif MISUSE == 3  // error: the derivative needs what an atomic returned
  backward([](sd::In<float> a, sd::Scatter<float> b) { b(1) = sd::atomic_add(b(0), a); });
#elif MISUSE == 4  // error: a number that is made from the bits of another has no derivative
  y = sd::grad([](auto a) { return sd::bit_cast<float>(0x5f3759df - (sd::bit_cast<int>(a) >> 1)); })(x);
#elif MISUSE == 5  // error: there is no derivative of sd::svd
  y = sd::grad([](auto a) { return sd::svd(sd::make<sd::float2x2>(a, a, 0.f, 1.f)).s.x; })(x);
#elif MISUSE == 6  // error: a function given to sd::grad may not
  backward([](sd::In<float> a, sd::Out<float> b) { b = sd::grad([&](auto c) { return b = c, c; })(a); });
#elif MISUSE == 7  // error: a kernel with a Push has no derivative
  backward([](sd::In<float> a, sd::Push<float> b) { b.push(a); });
#elif !MISUSE
  backward([](sd::In<float> a, sd::Out<float> b) { b = sd::grad([](auto c) { return c * c * c; })(a); });
#endif
}
