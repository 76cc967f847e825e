// A Boltzmann species on the nodes. `volumes` is each owned node's volume outside the conductors, and zero elsewhere.
#pragma once

#include "kernels/grid/block.hpp"
#include "physics/boltzmann.hpp"

namespace tuisku {

/// Some species' charge and another, as a line in φ through the given potential: ρ(φ) ≈ source − screening · φ.
/// 40 bytes a node for the first species, and 48 for each other.
void set_tangent(const std::vector<BoltzmannSpecies>& species, const Array<double>& volumes,
                 const Array<double>& potential, const Array<double>& other_charge, const Array<double>& source,
                 const Array<double>& screening);

/// y += factor · volume · density. 32 bytes a node.
void add_density(double factor, const BoltzmannSpecies& species, const Array<double>& volumes,
                 const Array<double>& potential, const Array<double>& y);

/// Σ volume · density over a box of nodes.
double sum_density(const BoltzmannSpecies& species, const Layout& layout, const Box& nodes,
                   const Array<double>& volumes, const Array<double>& potential);

/// 16 bytes a node.
double sum_free_energy(const BoltzmannSpecies& species, const Array<double>& volumes, const Array<double>& potential);

}  // namespace tuisku
