#include "src/tune/first_run.hpp"

#include "kernels/dense/symv.hpp"
#include "src/base/failure.hpp"
#include "src/io/parameter_file.hpp"
#include "src/solver/conductors/capacitance_matrix.hpp"
#include "src/solver/multigrid/multigrid.hpp"
#include "src/tune/search.hpp"

namespace tuisku {
namespace {

/// Lets a stage begin only if it would end in time, should it take twice as long as the longest so far.
class Deadline {
 public:
  explicit Deadline(const Communicator& comm) : comm_(comm) {}

  [[nodiscard]] double seconds() const { return comm_.max(timer_.seconds()); }

  bool allows_more() {
    constexpr double most_seconds = 20, least_stage = 2;
    const double now = seconds();
    longest_stage_ = std::max({longest_stage_, now - std::exchange(last_, now), least_stage});
    return now + 2 * longest_stage_ < most_seconds;
  }

 private:
  Communicator comm_;
  Kokkos::Timer timer_;
  double last_ = 0, longest_stage_ = 0;
};

/// A kernel at the size that the run will look up. Past a size that fills a GPU, a smaller subject stands for it.
struct Need {
  Tunable kernel;
  std::int64_t size;
  std::function<Subject(const Communicator&)> subject;
};

std::vector<Need> needs_of(const Plan& plan) {
  constexpr std::int64_t most_particles = 1 << 23, most_per_cell = 1024, longest_edge = 128, largest_order = 8192;
  std::vector<Need> needs;
  const Problem& problem = plan.problem;
  const Box cells = plan.partition.largest_block();
  if (const std::int64_t per_cell = problem.particles_per_cell(); per_cell > 0)
    needs.push_back({Tunable::deposit, per_cell, [=](const Communicator& comm) {
                       return deposit_subject(comm, std::min(per_cell, most_per_cell),
                                              std::min(most_particles, per_cell * cells.size()));
                     }});

  const std::int64_t nodes = Block::stored_nodes(problem.mesh, cells).size();
  if (!Multigrid::is_small(LevelPlan(plan.partition)))
    needs.push_back({Tunable::stencil, nodes, [=](const Communicator& comm) {
                       return stencil_subject(
                           comm, std::clamp<std::int64_t>(std::lround(std::cbrt(nodes)) - 3, 2, longest_edge));
                     }});

  if (plan.bodies.points() == 0 || plan.deck.solver.reproducible) return needs;
  const MatrixDistribution map = CapacitanceMatrix::distribution_for(plan.bodies.points(), problem.lattice, plan.ranks);
  const auto bytes = std::int64_t(CapacitanceMatrix::bytes_for(map, problem.solver.symv_precision).kept);
  const auto order =
      std::min({std::int64_t(std::sqrt(2.0 * double(map.most_tiles())) * tile_order), map.order(), largest_order});
  with_stored_type(problem.solver.symv_precision, [&](auto stored) {
    needs.push_back({symv_tunable(problem.solver.symv_precision), bytes,
                     [=](const Communicator& comm) { return symv_subject<decltype(stored)>(comm, order); }});
  });
  return needs;
}

}  // namespace

void tune_for(const Communicator& comm, const Plan& plan) {
  // A tool would count the search's kernels with the run's.
  if (device_is_host || comm.max(int(parameter_file().empty() || Kokkos::Tools::profileLibraryLoaded())) != 0) return;
  if (plan.memory.total() > plan.limits.granted()) return;  // it is about to be refused
  std::vector<Need> needs;
  for (const Need& need : needs_of(plan))
    if (comm.min(int(has_stored_parameters(need.kernel, need.size))) == 0) needs.push_back(need);
  if (needs.empty()) return;

  std::vector<StoredParameters> known = stored_parameters(), found;
  Bench bench{comm, {}};
  bench.log.line("\nTuning the kernels that have no stored parameters for this device, for at most 20 s:");
  Deadline deadline(comm);
  for (const Need& need : needs) {
    if (!deadline.allows_more()) break;
    try {
      use_parameters({});
      Subject subject = need.subject(comm);
      subject.size = need.size;
      found.push_back({need.kernel, need.size, search(bench, subject, [&] { return deadline.allows_more(); })});
    } catch (const Failure&) {
      bench.log.line("  {} keeps its defaults, since its trials do not fit in memory",
                     tunable_kernels()[int(need.kernel)].name);
    }
  }
  bench.report.judge();
  if (bench.report.status != Status::valid)
    throw Failure(bench.report.status, "while tuning, " + bench.report.message + "; `tuisku accept` tests the device");

  known.insert(known.end(), found.begin(), found.end());
  use_parameters(known);
  forget_peak_device_bytes();
  try {
    store_parameters(comm, found);
    bench.log.line("  That took {:.1f} s. The parameters are stored in {}", deadline.seconds(),
                   parameter_file().string());
  } catch (const Failure& failure) {
    bench.log.line("  They serve this run alone: {}. Set TUISKU_SHAPES to another file, or to nothing.",
                   failure.what());
  }
}

}  // namespace tuisku
