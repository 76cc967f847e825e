#include "src/sim/dielectrics/landing.hpp"

#include "src/sim/dielectrics/media.hpp"

namespace tuisku {

Landing::Landing(const Domain& domain, const Problem& problem, const Bodies& bodies, const Sheaths& sheaths,
                 double quantum)
    : sheaths_(sheaths),
      quantum_(quantum),
      permittivity_(to_device("tuisku::dielectrics::at_nodes",
                              Media(problem, bodies).permittivity_at_nodes(sheaths.view().layout))),
      density_(zeros<double>("tuisku::dielectrics::density", permittivity_.size())),
      landed_(zeros<std::int64_t>("tuisku::dielectrics::landed", domain.nodes())) {
  std::vector<double> quanta;
  for (const SpeciesSetup& species : problem.species) quanta.push_back(species.absorbed_charge / quantum);
  quanta_ = to_device("tuisku::dielectrics::quanta", quanta);
  const Mesh& mesh = problem.mesh;
  view_ = {conductor_target(int(bodies.set.names.size())),
           sheaths.view().layout,
           domain.block().layout,
           mesh.h,
           problem.electric_field * mesh.h * mesh.active(),
           pointer(permittivity_),
           pointer(density_),
           pointer(quanta_),
           pointer(landed_)};
}

}  // namespace tuisku
