#include "src/sim/estimate.hpp"

#include "kernels/grid/stencil.hpp"
#include "kernels/particles/store.hpp"
#include "src/sim/sheaths.hpp"
#include "src/solver/krylov.hpp"
#include "src/solver/tile_map.hpp"

namespace tuisku {
namespace {

/// The share of a species that leaves its tile in one step.
double leaving_share(const Population& population, const Mesh& mesh, const Tiling& tiling) {
  double staying = 1;
  for (int a = 0; a < 3; ++a) {
    const double speed = one_way_flux(population.thermal_speed[a], population.drift[a]) +
                         one_way_flux(population.thermal_speed[a], -population.drift[a]);
    staying *= std::max(0.0, 1 - speed * mesh.inverse_h()[a] / (1 << tiling.bits[a]));
  }
  return 1 - staying;
}

/// The share of the cells whose particles go through the mailbox because a surface is near.
double sheath_share(const Sheath& sheath, const Mesh& mesh, double surface_points) {
  const double cells = double(mesh.cells[0]) * mesh.cells[1] * mesh.cells[2];
  double faces = surface_points;
  for (int wall = 0; wall < wall_count; ++wall) faces += sheath.on_wall[wall] ? cells / mesh.cells[wall / 2] : 0;
  return sheath.exists() ? std::min(1.0, faces * (sheath.depth + 1) / cells) : 0;
}

}  // namespace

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
  const auto cells = double(box.size()), tiles = double(product(tiling.count)),
             species = double(problem.species.size());

  const Sheath sheath = plan_sheath(problem, surface_points > 0);
  const double in_sheath = sheath_share(sheath, mesh, double(surface_points) * double(problem.lattice.copies()));
  // The mailbox has a quarter to spare. It holds a batch while loading, and the Gauss shift moves up to a quarter cell.
  constexpr double letter_bytes = 1.25 * (sizeof(Particle) + 2 * sizeof(int)), least_share = 0.08;
  for (const SpeciesSetup& setup : problem.species) {
    const double count = cells * setup.population.per_cell;
    memory.particles += (1.125 * count + tiles * Page::size) * (sizeof(Particle) + 3.0 * sizeof(int) / Page::size);
    const double staying = (1 - std::max(least_share, leaving_share(setup.population, mesh, tiling))) * (1 - in_sheath);
    memory.mailbox += count * (1 - staying) * letter_bytes;
  }

  const Sums scheme = problem.scheme;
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
  if (sheath.exists()) {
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
    const TileMap map(surface_points, problem.lattice.copies() > 1 ? 1 : ranks);
    const double whole = double(map.most_tiles()) * tile_size * sizeof(double);
    const auto panel = double(map.rows().blocks_of(0).size() + map.columns().blocks_of(0).size());
    // The inverse is formed in double precision, and then copied if it is to be kept in single.
    memory.matrix = problem.single_precision_symv ? whole / 2 : whole;
    memory.matrix_setup = (problem.single_precision_symv ? whole : 0) + (2 * panel + 1) * tile_size * sizeof(double);
  }
  return memory;
}

}  // namespace tuisku
