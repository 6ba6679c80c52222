// The small problem inside GMRES, which the host solves: the y that minimises |length e1 - H y|.
#pragma once

#include <vector>

namespace examples {

/// H is upper Hessenberg, and grows a column at a time. Givens rotations keep it triangular.
class HessenbergLeastSquares {
 public:
  explicit HessenbergLeastSquares(double length) : right_side_{length} {}

  /// Takes columns() + 2 elements. Returns false, and adds nothing, if the column depends on the earlier ones.
  bool add_column(std::vector<double> column);

  [[nodiscard]] int columns() const { return static_cast<int>(triangle_.size()); }
  [[nodiscard]] double residual() const;

  /// The solution as it was when H had `count` columns.
  [[nodiscard]] std::vector<double> solution(int count) const;

 private:
  struct Rotation {
    double cosine;
    double sine;

    void apply(double& upper, double& lower) const;
  };

  std::vector<Rotation> rotations_;
  std::vector<std::vector<double>> triangle_;  // By column.
  std::vector<double> right_side_;
};

}  // namespace examples
