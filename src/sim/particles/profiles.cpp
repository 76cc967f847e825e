#include "src/sim/particles/profiles.hpp"

#include "src/comm/balance.hpp"

namespace tuisku {

double expected_particles(const Problem& problem, const Box& cells, double samples) {
  double per_cell = 0;
  for (const SpeciesSetup& species : problem.species)
    per_cell += species.population.per_cell * (species.profile ? species.profile->mean_in(cells, samples) : 1);
  return per_cell * double(cells.size());
}

Partition first_partition(const Problem& problem, const Int3& parts) {
  constexpr int most_slabs = 512;
  const Mesh& mesh = problem.mesh;
  Cuts cuts = even_cuts(mesh.cells, parts);
  for (int a = 0; a < 3 && problem.has_profiles(); ++a) {
    if (parts[a] == 1) continue;
    std::vector<double> costs;
    Box slab{{}, mesh.cells};
    for (const int thickness = ceil_div(mesh.cells[a], most_slabs); slab.low[a] < mesh.cells[a];
         slab.low[a] += thickness) {
      slab.high[a] = std::min(slab.low[a] + thickness, mesh.cells[a]);
      costs.resize(slab.high[a], cell_cost + expected_particles(problem, slab, 1024) / double(slab.size()));
    }
    cuts[a] = cuts_by_weight(costs, parts[a]);
  }
  return {mesh, cuts};
}

Box fullest_block(const Problem& problem, const Partition& partition) {
  if (!problem.has_profiles()) return partition.largest_block();
  const int blocks = int(product(partition.parts()));
  Box fullest = partition.largest_block();
  double most = 0;
  for (int rank = 0; rank < blocks; ++rank) {
    const Box cells = partition.block(rank).cells;
    if (const double own = expected_particles(problem, cells, std::clamp(1e6 / blocks, 8.0, 4096.0)); own > most) {
      most = own;
      fullest = cells;
    }
  }
  return fullest;
}

void with_profiles(const Communicator& comm, const std::function<void()>& work) {
  std::string error;
  try {
    work();
  } catch (const std::invalid_argument& reason) {
    error = std::string("a species' profile ") + reason.what();
  }
  comm.fail_together(error);
}

// Every species rounds by the same low-discrepancy sequence, so that equal profiles give a neutral plasma.
std::vector<std::int64_t> particles_before_cells(const SpeciesSetup& species, const Box& cells) {
  const Real3 steps{(std::sqrt(5.0) - 1) / 2, std::sqrt(2.0), std::sqrt(3.0)};
  std::vector<std::int64_t> before{0};
  for_each_index(cells, [&](const Int3& cell) {
    before.push_back(before.back() + std::int64_t(species.population.per_cell * species.profile->in_cell(cell) +
                                                  fraction(0.5 + dot(steps, to_real(cell)))));
  });
  return before;
}

double profile_at_node(const SpeciesSetup& species, const Mesh& mesh, const Int3& node) {
  if (!species.profile) return 1;
  double sum = 0;
  for_each_index({node - Int3{1, 1, 1}, node + Int3{1, 1, 1}}, [&](Int3 cell) {
    for (int a = 0; a < 3; ++a)
      cell[a] = mesh.periodic(a) ? wrap(cell[a], mesh.cells[a]) : std::clamp(cell[a], 0, mesh.cells[a] - 1);
    sum += species.profile->in_cell(cell);
  });
  return sum / 8;
}

double profile_at_wall(const SpeciesSetup& species, const Mesh& mesh, int wall) {
  if (!species.profile) return 1;
  Box layer{{}, mesh.cells};
  const int a = wall / 2;
  layer.low[a] = wall == low_wall(a) ? 0 : mesh.cells[a] - 1;
  layer.high[a] = layer.low[a] + 1;
  Real3 to_wall{};
  to_wall[a] = -inward(wall) / 2;
  return species.profile->mean_in(layer, 1 << 16, to_wall);
}

}  // namespace tuisku
