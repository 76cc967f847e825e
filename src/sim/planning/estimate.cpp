#include "src/sim/planning/estimate.hpp"

#include "kernels/grid/stencil.hpp"
#include "kernels/particles/store.hpp"
#include "src/sim/stepping/sheaths.hpp"
#include "src/solver/krylov.hpp"
#include "src/solver/matrix_distribution.hpp"

namespace tuisku {
namespace {

/// The share of a species that leaves boxes of these lengths in one step. A length of zero is never left.
double leaving_share(const Population& population, const Mesh& mesh, const Int3& lengths) {
  double staying = 1;
  for (int a = 0; a < 3; ++a) {
    const double speed = one_way_flux(population.thermal_speed[a], population.drift[a]) +
                         one_way_flux(population.thermal_speed[a], -population.drift[a]);
    if (lengths[a] > 0) staying *= std::max(0.0, 1 - speed * mesh.inverse_h()[a] / lengths[a]);
  }
  return 1 - staying;
}

/// The share of a block's cells whose particles go through the mover buffer because a surface is near. The block may
/// touch any wall, and is given an even share of the conductors.
double sheath_share(const Problem& problem, const Int3& block, std::int64_t surface_points) {
  const Mesh& mesh = problem.mesh;
  const Sheath sheath = plan_sheath(problem, surface_points > 0);
  double share =
      double(surface_points) * double(problem.lattice.copies()) / mesh.cells[0] / mesh.cells[1] / mesh.cells[2];
  for (int a = 0; a < 3; ++a) {
    const int walls = int(sheath.on_wall[low_wall(a)]) + int(sheath.on_wall[high_wall(a)]);
    share += double(block[a] < mesh.cells[a] ? std::min(walls, 1) : walls) / std::max(block[a], 1);
  }
  return sheath.exists() ? std::min(1.0, share * (sheath.depth + 1)) : 0;
}

double cells_in(const Int3& block) { return double(block[0]) * block[1] * block[2]; }

/// The particles that go to other ranks in a step. As many come from them.
double crossing(const Problem& problem, Int3 block) {
  const double cells = cells_in(block);
  for (int a = 0; a < 3; ++a) block[a] = block[a] < problem.mesh.cells[a] ? block[a] : 0;
  double particles = 0;
  for (const SpeciesSetup& setup : problem.species)
    particles += cells * setup.population.per_cell * leaving_share(setup.population, problem.mesh, block);
  return particles;
}

/// The slots that the open walls' entries take in a step.
double entering(const Problem& problem, const Population& population, const Int3& block) {
  double slots = 0;
  for (int wall = 0; wall < wall_count; ++wall)
    if (problem.particle_walls[wall] == ParticleWall::open)
      slots +=
          std::ceil(entries_per_face(population, problem.mesh, wall)) * cells_in(block) / std::max(block[wall / 2], 1);
  return slots;
}

}  // namespace

ParticleBudget budget_particles(const Problem& problem, const Tiling& tiling, std::int64_t surface_points) {
  // The mover buffer holds a batch while loading, and the Gauss shift moves a particle by up to a quarter cell.
  constexpr double least_share = 0.08, to_gather = 1.125, to_spare = 1.25;
  const Int3 block = tiling.cells.extent(), tile{1 << tiling.bits[0], 1 << tiling.bits[1], 1 << tiling.bits[2]};
  const double in_sheath = sheath_share(problem, block, surface_points), tiles = cells_in(tiling.count);
  double particles = 0, leavers = 0, arrivals = crossing(problem, block);
  for (const SpeciesSetup& setup : problem.species) {
    const double entries = entering(problem, setup.population, block);
    const double count = setup.fill || entries > 0 ? cells_in(block) * setup.population.per_cell : 0;
    const double leaving = std::max(least_share, leaving_share(setup.population, problem.mesh, tile));
    particles += count;
    leavers += count * (1 - (1 - leaving) * (1 - in_sheath));
    arrivals += entries;
  }
  // A GPU keeps room for all the particles of the tiles in hand. The arrivals come when that is free again.
  const double in_hand =
      device_is_host ? 0 : particles * std::min(1.0, worker_count(Variant::team) / std::max(tiles, 1.0));
  return {std::ceil(to_gather * particles / Page::size) + tiles * double(problem.species.size()),
          std::ceil(to_spare * leavers + std::max(to_spare * arrivals, std::min(in_hand, particles - leavers)))};
}

MemoryEstimate estimate_memory(const Problem& problem, const Int3& parts, std::int64_t surface_points, int ranks,
                               int tile_cells) {
  const Mesh& mesh = problem.mesh;
  Box box{};
  MemoryEstimate memory{};
  memory.nodes = 1;
  for (int a = 0; a < 3; ++a) {
    box.high[a] = ceil_div(mesh.cells[a], parts[a]);
    memory.nodes *= a > 0 && mesh.flat(a) ? 1 : box.high[a] + 3;
  }
  const Tiling tiling = Tiling::of(box, problem.particles_per_cell(), tile_cells);
  const auto tiles = double(product(tiling.count)), species = double(problem.species.size());

  const ParticleBudget budget = budget_particles(problem, tiling, surface_points);
  memory.particles = budget.pages * (sizeof(Page) + 3 * sizeof(void*));
  memory.movers = budget.moved * (sizeof(Particle) + 2 * sizeof(int)) +
                  2 * 1.25 * crossing(problem, box.extent()) * sizeof(PackedMover);

  const DepositKind scheme = problem.scheme;
  constexpr double node_arrays = 18;
  // One more holds the anchors, from the first hard solve with conductors.
  const double multigrid_floats = surface_points > 0 && scheme.implicit && species > 0 ? 8 : 7;
  // A sum for each field, each density as it is now, and one field on its way to the file.
  const double output_arrays = problem.writes_fields ? 3 + 2 * species : 0;
  const double response_arrays = scheme.implicit ? 1 + Response::slots(!scheme.magnetized) : 0;
  const double levels = 1 / (1 - std::pow(0.5, std::max(1, mesh.dimensions())));
  memory.grid = memory.nodes * ((node_arrays + response_arrays + output_arrays) * sizeof(double) +
                                levels * multigrid_floats * sizeof(float)) +
                tiles * tiling.cells_per_tile() * (scheme.per_species() ? species : 1) * scheme.slots() * sizeof(Vec);
  if (const Sheath sheath = plan_sheath(problem, surface_points > 0); sheath.exists()) {
    constexpr double bytes_per_node = 3 * sizeof(double) + 6 * sizeof(int);  // its arrays, and their halo's plan
    double nodes = 1;
    for (int a = 0; a < 3; ++a)
      nodes *= mesh.flat(a) ? 1 : box.high[a] + 1 + (parts[a] > 1 || mesh.periodic(a) ? 2 * sheath.reach : 0);
    memory.grid += nodes * bytes_per_node + memory.nodes * sizeof(double);
  }
  const bool symmetric = surface_points == 0 && !scheme.per_species();
  memory.krylov =
      memory.nodes * sizeof(double) * Krylov::vectors(symmetric ? Krylov::Method::cg : Krylov::Method::gmres);

  if (surface_points > 0) {
    const MatrixDistribution map(surface_points, problem.lattice.copies() > 1 ? 1 : ranks);
    const double whole = double(map.most_tiles()) * tile_size * sizeof(double);
    const auto panel = double(map.rows().blocks_of(0).size() + map.columns().blocks_of(0).size());
    // The inverse is formed in double precision, and then copied if it is to be kept in single.
    memory.matrix = problem.single_precision_symv ? whole / 2 : whole;
    // The panels are gone by then, and the Krylov basis is yet to come.
    const double panels = (2 * panel + 1) * tile_size * sizeof(double);
    const double setup = whole + std::max(panels, problem.single_precision_symv ? memory.matrix : 0);
    memory.matrix_setup = std::max(0.0, setup - memory.matrix - memory.krylov);
  }
  return memory;
}

}  // namespace tuisku
