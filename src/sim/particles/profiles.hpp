// Where the species' profiles put the particles.
#pragma once

#include "src/comm/domain.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

/// The particles that a box of cells is expected to hold, from so many samples of each profile.
double expected_particles(const Problem& problem, const Box& cells, double samples = 4096);

/// Even blocks, unless profiles make other cuts cheaper.
Partition first_partition(const Problem& problem, const Int3& parts);

/// The cells that stand for the fullest rank's in an estimate of the particles.
Box fullest_block(const Problem& problem, const Partition& partition);

/// Runs `work`, and throws a Failure on all ranks if it meets a value of a profile that is no density. Collective.
void with_profiles(const Communicator& comm, const std::function<void()>& work);

/// How many of a species start in the cells before each of a block's, with x running fastest, and then in all.
std::vector<std::int64_t> particles_before_cells(const SpeciesSetup& species, const Box& cells);

/// The mean of a species' profile in the cells around a node; one if it has none.
double profile_at_node(const SpeciesSetup& species, const Mesh& mesh, const Int3& node);

/// Its mean over a wall's faces, likewise.
double profile_at_wall(const SpeciesSetup& species, const Mesh& mesh, int wall);

}  // namespace tuisku
