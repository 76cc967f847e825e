// Which rank keeps the charge of each surface point, and so applies that part of C.
#pragma once

#include "src/comm/domain.hpp"
#include "src/geometry/lattice.hpp"
#include "src/solver/capacitance_matrix.hpp"

namespace tuisku {

/// One set of conductors has one C, spread over all ranks. An array's C has a block for each copy, all alike. Every
/// rank holds that block whole, and owns the copies whose unit cells have their middles among its cells.
class PointOwners {
 public:
  PointOwners(const Domain& domain, const Lattice& lattice, const CapacitanceMatrix& matrix);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] const ProcessGrid& grid() const { return grid_; }
  /// The copies that this rank takes part in, in the order in which it keeps them.
  [[nodiscard]] const Box& copies() const { return copies_; }

  /// Links an element `local` to a copy, or to a point of it, at its owner.
  [[nodiscard]] Link of_copy(int local, const Int3& copy) const;
  [[nodiscard]] Link of_point(int local, const Int3& copy, std::int64_t point) const;
  /// For each entry of this rank's vectors, which of a copy's points it is.
  [[nodiscard]] std::vector<std::int64_t> own_points() const;

 private:
  [[nodiscard]] Box copies_of(int rank) const;

  Partition partition_;
  Lattice lattice_;
  ProcessGrid grid_;
  std::vector<int> point_of_row_, row_of_point_;
  Box copies_;
};

}  // namespace tuisku
