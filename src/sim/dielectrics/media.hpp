// What fills the box at each place and in each cell, as the host works it out from the shapes.
#pragma once

#include "kernels/grid/block.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

/// Positions are in cells. Where dielectrics overlap, the later one counts.
class Media {
 public:
  Media(const Problem& problem, const Bodies& bodies);

  /// At the nodes of a layout. A node on a dielectric's surface is inside it.
  [[nodiscard]] std::vector<double> permittivity_at_nodes(const Layout& layout) const;
  /// The highest within a quarter of a cell.
  [[nodiscard]] double permittivity_near(const Real3& x) const;

  /// In a block's layout, and zero outside its cells.
  struct InCells {
    std::vector<double> permittivity;
    std::vector<double> leak_rate;  ///< the conductivity over the permittivity, of the dielectrics in it
    std::vector<double> conductivity;
  };
  [[nodiscard]] InCells in_cells(const Block& block) const;

 private:
  /// The means over the part of a cell that is outside the solid conductors.
  struct Mixture {
    double mean = 1, harmonic = 1, leak_rate = 0, conductivity = 0;
    bool is_open = true;

    [[nodiscard]] bool is_cut() const { return mean > harmonic * (1 + 1e-5); }
  };
  static constexpr int vacuum = -1, metal = -2;

  /// One of those two, or a dielectric's number.
  [[nodiscard]] int at(const Real3& x) const;
  [[nodiscard]] double permittivity_of(int medium) const { return medium < 0 ? 1 : dielectrics_[medium].permittivity; }
  [[nodiscard]] bool may_be_near(const Real3& x) const;
  [[nodiscard]] Mixture mixture_in(const Int3& cell) const;

  const std::vector<DielectricSetup>& dielectrics_;
  const Bodies& bodies_;
  Mesh mesh_;
  Surfaces surfaces_;
  int first_;  ///< dielectric, among the bodies
};

}  // namespace tuisku
