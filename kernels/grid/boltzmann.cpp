#include "kernels/grid/boltzmann.hpp"

#include "kernels/grid/boltzmann_tasks.hpp"
#include "kernels/summation.hpp"

namespace tuisku {
namespace {

/// Σ volume · density or Σ volume · free energy, over a box of nodes.
template <bool FreeEnergy>
struct BoltzmannSum : Summation<1> {
  static constexpr bool takes_vectors = false;
  BoltzmannSpecies species;
  Layout layout;
  Box nodes;
  const double *volumes, *potential;

  KOKKOS_FORCEINLINE_FUNCTION void add(int /*group*/, Access<double> at, double* sums) const {
    const std::ptrdiff_t i = FreeEnergy ? at.i : layout(nodes[at.i]);
    sums[0] += volumes[i] * (FreeEnergy ? species.free_energy(potential[i]) : species.density(potential[i]));
  }
};

}  // namespace

void add_tangent(const BoltzmannSpecies& species, const Array<double>& volumes, const Array<double>& potential,
                 const Array<double>* start, const Array<double>& source, const Array<double>& screening) {
  const bool begins = start != nullptr;
  submit("tuisku::boltzmann::tangent", Tangent{{int(volumes.size())},
                                               species,
                                               volumes.data(),
                                               potential.data(),
                                               (begins ? *start : source).data(),
                                               begins,
                                               source.data(),
                                               screening.data()});
}

void add_density(double factor, const BoltzmannSpecies& species, const Array<double>& volumes,
                 const Array<double>& potential, const Array<double>& y) {
  launch(
      "tuisku::boltzmann::density", Range(0, volumes.size()),
      KOKKOS_LAMBDA(std::int64_t i) { y(i) += factor * volumes(i) * species.density(potential(i)); });
}

void add_pressure(double factor, const BoltzmannSpecies& species, const Array<double>& potential,
                  const Array<double>& y) {
  for_each_piece(
      "tuisku::boltzmann::pressure", int(y.size()),
      KOKKOS_LAMBDA(int i) { y(i) += factor * species.pressure(potential(i)); });
}

double sum_density(const BoltzmannSpecies& species, const Layout& layout, const Box& nodes,
                   const Array<double>& volumes, const Array<double>& potential) {
  launch_sum("tuisku::boltzmann::sum_density",
             BoltzmannSum<false>{
                 {int(nodes.size()), spare_sums().outlet()}, species, layout, nodes, volumes.data(), potential.data()});
  return spare_sums().read()[0];
}

double sum_free_energy(const BoltzmannSpecies& species, const Array<double>& volumes, const Array<double>& potential) {
  launch_sum("tuisku::boltzmann::free_energy",
             BoltzmannSum<true>{
                 {int(volumes.size()), spare_sums().outlet()}, species, {}, {}, volumes.data(), potential.data()});
  return spare_sums().read()[0];
}

}  // namespace tuisku
