// A Boltzmann species on the nodes. `volumes` is each owned node's volume outside the conductors, and zero elsewhere.
#pragma once

#include "kernels/grid/block.hpp"
#include "physics/boltzmann.hpp"

namespace tuisku {

/// Adds its charge to a line in φ through the given potential: ρ(φ) ≈ source − screening · φ. With a `start`, the line
/// begins as that constant. 40 bytes a node then, and otherwise 48.
void add_tangent(const BoltzmannSpecies& species, const Array<double>& volumes, const Array<double>& potential,
                 const Array<double>* start, const Array<double>& source, const Array<double>& screening);

/// y += factor · volume · density. 32 bytes a node.
void add_density(double factor, const BoltzmannSpecies& species, const Array<double>& volumes,
                 const Array<double>& potential, const Array<double>& y);

/// y += factor · pressure, at any places.
void add_pressure(double factor, const BoltzmannSpecies& species, const Array<double>& potential,
                  const Array<double>& y);

/// Σ volume · density over a box of nodes.
double sum_density(const BoltzmannSpecies& species, const Layout& layout, const Box& nodes,
                   const Array<double>& volumes, const Array<double>& potential);

/// Σ volume there. A species with no `per_volt` has a density of one, whatever stands for the potential.
inline double sum_volumes(const Layout& layout, const Box& nodes, const Array<double>& volumes) {
  return sum_density({}, layout, nodes, volumes, volumes);
}

/// 16 bytes a node.
double sum_free_energy(const BoltzmannSpecies& species, const Array<double>& volumes, const Array<double>& potential);

}  // namespace tuisku
