// The sparse product, with one instance for each row.
#include "gmres/csr.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto multiply_rows =
    sd::kernel([](sd::Instance it, sd::In<int> begin, sd::In<int> end, sd::Gather<int> columns,
                  sd::Gather<double> values, sd::Gather<double> x, sd::Out<double> y) {
      auto total = it.var(0.0);
      for (auto entry : it.range(begin, end)) {
        total += values[entry] * x[columns[entry]];
      }
      y = total;
    });

}  // namespace

void multiply(const CsrMatrix& a, sd::View<const double> x, sd::View<double> y) {
  const auto rows = a.row_starts.extent(0) - 1;
  multiply_rows(a.row_starts.domain(0, rows), a.row_starts.domain(1, rows + 1), a.columns, a.values, x, y);
}

}  // namespace examples
