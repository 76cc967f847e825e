// C = (P + Z)⁻¹, the conductors' capacitance matrix in a vacuum.
#pragma once

#include <variant>

#include "src/solver/conductors/conductor_set.hpp"
#include "src/solver/matrix/symmetric_matrix.hpp"

namespace tuisku {

using AnySymmetricMatrix = std::variant<SymmetricMatrix<Bfloat16>, SymmetricMatrix<float>, SymmetricMatrix<double>>;

/// It takes n³ operations to build, and does not depend on how the cells are shared among the ranks, so one serves any
/// number of partitions. It is spread over all ranks. For an array it is that of one copy, and each rank holds it
/// whole.
class CapacitanceMatrix {
 public:
  /// Throws a Failure that names the conductor at which P + Z is not positive definite. Collective.
  CapacitanceMatrix(const Communicator& comm, const Mesh& mesh, const ConductorSet& set);

  /// On the fullest rank: what the matrix keeps, and the most that it holds while it is built.
  struct Bytes {
    double kept, in_setup;
  };
  static Bytes bytes_for(const MatrixDistribution& distribution, Precision precision);
  /// With equal shares.
  static MatrixDistribution distribution_for(std::int64_t points, const Lattice& lattice, int ranks) {
    return {points, lattice.copies() > 1 ? 1 : ranks};
  }

  /// Those whose entries of a vector this rank owns.
  [[nodiscard]] const std::vector<NumberedPoint>& points() const { return points_; }
  /// One SYMV, or the product with each of several vectors that follow one another.
  void apply(const Vector& potential, const Vector& charge, std::size_t vectors) const {
    std::visit([&](const auto& matrix) { matrix.apply_to_each(potential, charge, vectors); }, matrix_);
  }

  [[nodiscard]] MatrixChecksum checksum() const {
    return std::visit([](const auto& matrix) { return matrix.checksum(); }, matrix_);
  }
  [[nodiscard]] std::size_t bytes() const {
    return std::visit([](const auto& matrix) { return matrix.bytes(); }, matrix_);
  }
  [[nodiscard]] void* storage() const {
    return std::visit([](const auto& matrix) { return matrix.storage(); }, matrix_);
  }

 private:
  ProcessGrid grid_;
  std::vector<NumberedPoint> points_;
  AnySymmetricMatrix matrix_;
};

using SharedCapacitance = std::shared_ptr<const CapacitanceMatrix>;

/// Null if there are no conductors. Collective.
SharedCapacitance build_capacitance(const Communicator& comm, const Mesh& mesh, const ConductorSet& set);

}  // namespace tuisku
