// Times at several sizes, and what can be read between them.
#pragma once

#include <map>
#include <optional>

namespace bench {

using Curve = std::map<double, double>;  ///< From a size to seconds.

/// Between two points time is linear in size. It is constant below the first, and proportional above the last. A size
/// of zero takes no time. The curve must not be empty.
double seconds_at(const Curve& curve, double size);

struct Crossover {
  enum class Kind { always, between, never };

  Kind kind = Kind::never;
  double size = 0;  ///< The smallest size compared, the estimate, or the largest size compared.
};

/// The size from which the challenger is faster and stays so. Empty unless the curves share two sizes.
std::optional<Crossover> find_crossover(const Curve& holder, const Curve& challenger);

}  // namespace bench
