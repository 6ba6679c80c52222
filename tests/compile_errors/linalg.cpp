// Misuses of products and transforms.
#include <streamdsl/fft.hpp>
#include <streamdsl/linalg.hpp>

namespace sd = streamdsl;

void use(sd::Stream<float, 2>& a, sd::Stream<double, 2>& precise, sd::Stream<std::complex<float>, 2>& spectrum) {
#if MISUSE == 1  // error: the factors of matmul need one type of element
  sd::matmul(precise, a, precise);
#elif MISUSE == 2  // error: matmul takes float, double, half
  sd::matmul(a, a > 0, a > 0);
#elif MISUSE == 3  // error: the output of matmul needs the product's rank
  sd::matmul(a, a, a.row(0));
#elif MISUSE == 4  // error: rfft only real ones
  sd::rfft(spectrum, spectrum);
#elif MISUSE == 5  // error: fft, ifft and rfft write complex numbers
  sd::fft(a, a);
#elif MISUSE == 6  // error: this transform would narrow doubles to floats
  sd::fft(spectrum, precise);
#elif MISUSE == 7  // error: the axes of a transform go in braces
  sd::fft(spectrum, a, 0);
#elif MISUSE == 8  // error: a Csr can only be the first factor
  a = sd::matmul(a, sd::Csr<float>());
#elif !MISUSE
  sd::matmul(precise, sd::cast<double>(a), precise);
  sd::matmul(a.row(1), a, a.row(0));
  sd::fft(spectrum, sd::cast<float>(precise));
#endif
}
