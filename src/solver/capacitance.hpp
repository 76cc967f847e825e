// The charges that raise the conductors' points by given potentials, in free space filled with the local plasma.
#pragma once

#include <variant>

#include "src/solver/surface.hpp"
#include "src/solver/symmetric_matrix.hpp"

namespace tuisku {

struct CapacitanceOptions {
  bool single_precision = true;
  bool reproducible = false;
  bool weighted_shares = false;  ///< gives ranks tiles in proportion to their measured speed
};

/// C = (P + Z)⁻¹ is built once, for a vacuum. Where plasma of permittivity ε touches the surface it screens P but
/// not Z, so no scaling of C is right for both smooth and rough charges. With D = √ε,
///
///     (D⁻¹ P D⁻¹ + Z)⁻¹ = D (C⁻¹ + (ε − 1) Z)⁻¹ D,
///
/// and a few steps of CG, each one SYMV, apply the right-hand side well enough.
class Capacitance {
 public:
  /// Throws a Failure that names the conductor at which P + Z is not positive definite. Collective.
  Capacitance(const Domain& domain, const PointOwners& owners, const std::vector<SurfacePoint>& points,
              const std::vector<std::string>& names, const Vector& z, const CapacitanceOptions& options);

  /// Takes ε − 1 at the points.
  void set_plasma(const Vector& susceptibility);
  /// Whether the mean ε at the points is above 7.
  [[nodiscard]] bool screened() const { return steps_ >= 3; }
  void apply(const Vector& potential, const Vector& charge) const;
  /// One SYMV with C, or the product of its block with each owned copy.
  void apply_in_vacuum(const Vector& potential, const Vector& charge) const;

  [[nodiscard]] MatrixChecksum checksum() const {
    return std::visit([](const auto& matrix) { return matrix.checksum(); }, c_);
  }
  [[nodiscard]] std::size_t bytes() const {
    return std::visit([](const auto& matrix) { return matrix.bytes(); }, c_);
  }
  [[nodiscard]] void* storage() const {
    return std::visit([](const auto& matrix) { return matrix.storage(); }, c_);
  }

 private:
  Communicator comm_;
  std::variant<SymmetricMatrix<float>, SymmetricMatrix<double>> c_;
  std::size_t copies_;
  int steps_ = 0;  ///< of CG; none in a vacuum
  Vector z_, root_permittivity_, screening_;
  CgVectors cg_;
};

}  // namespace tuisku
