// A = L + weight · M + D over all ranks. D is diagonal: the screening by Boltzmann species, and the far walls' term.
#pragma once

#include "kernels/grid/stencil.hpp"
#include "src/comm/domain.hpp"

namespace tuisku {

/// What L has beside a vacuum. The arrays may be empty.
struct Medium {
  Vector of_far_walls{};  ///< their part of D, at the owned nodes
  bool has_dielectrics = false;
  std::vector<double> permittivity{};  ///< in this rank's cells, and zero elsewhere
};

class NodeOperator {
 public:
  static constexpr int vectors = 1;

  /// Starts as L with the far walls' term.
  NodeOperator(const Domain& domain, const Medium& medium);

  /// `response` is null in a vacuum.
  void set_plasma(const Response* response, double weight);
  [[nodiscard]] const Response* response() const { return response_; }
  [[nodiscard]] double weight() const { return weight_; }
  /// The species' part of D, at the owned nodes. It is not copied.
  void set_screening(const std::optional<Vector>& screening);
  [[nodiscard]] bool is_screened() const { return is_screened_; }
  [[nodiscard]] bool has_diagonal() const { return is_screened_ || domain_.mesh().has_far_walls(); }
  /// All of D; empty if there is none.
  [[nodiscard]] const Vector& screening() const { return screening_; }
  /// In this rank's cells, and zero elsewhere.
  [[nodiscard]] const Vector& permittivity() const { return permittivity_; }

  /// y = A x, summed onto the owners. It leaves y alone on walls of fixed potential.
  void apply(const Vector& x, const Vector& y) const;
  /// The same from this rank's cells, for a caller that adds to y before it sums.
  void apply_unsummed(const Vector& x, const Vector& y) const;
  /// Likewise, on those walls too.
  void apply_with_walls(const Vector& x, const Vector& y) const;
  /// As the first two, for scale · x, in single precision. They need a response.
  void apply(double scale, const Array<float>& x, const Vector& y) const;
  void apply_unsummed(double scale, const Array<float>& x, const Vector& y) const;
  /// Of L + weight · M at the unknowns, and zero at the other touched nodes.
  void diagonal(const Vector& y) const;
  /// Zeroes the nodes on walls of fixed potential.
  void clear_walls(const Vector& y) const { clear(wall_nodes_, y); }

 private:
  void apply_on(const Region& region, const Vector& x, const Vector& y) const;

  const Domain& domain_;
  Box free_;
  Overlap parts_;  ///< of those nodes
  Vector permittivity_;
  Vector of_far_walls_, with_far_walls_, screening_;  ///< the last is D
  bool is_screened_ = false;
  Array<int> wall_nodes_;
  const Response* response_ = nullptr;
  double weight_ = 0;
  RoundedOperator rounded_;
};

}  // namespace tuisku
