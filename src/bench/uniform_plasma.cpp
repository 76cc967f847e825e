#include "src/bench/uniform_plasma.hpp"

#include "kernels/dense/stream.hpp"

namespace tuisku {
namespace {

/// Far past any cache, and at most a tenth of a small GPU.
std::int64_t triad_length() { return device_is_host ? 1 << 24 : std::int64_t(std::min(0x1p27, device_memory() / 256)); }

std::string uniform_deck(std::int64_t edge, int particles_per_cell) {
  return fmt::format(R"(
units: normalized
grid: {{cells: [{0}, {0}, {0}], size: [{1}, {1}, {1}]}}
time: {{dt: 2, steps: 0}}
background: neutralizing
species: {{electrons: {{charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: {2}}}}})",
                     edge, 8 * edge, particles_per_cell);
}

Plan plan_that_fits(const Communicator& comm, const std::string& deck) {
  Plan plan = make_plan(comm, parse_deck("bench", deck, {}));
  require_room(comm, plan.memory.total() + 3.0 * sizeof(double) * double(triad_length()));
  return plan;
}

}  // namespace

UniformPlasma::UniformPlasma(const Communicator& comm, std::int64_t edge, int particles_per_cell)
    : UniformPlasma(comm, uniform_deck(edge, particles_per_cell)) {}

UniformPlasma::UniformPlasma(const Communicator& comm, const std::string& deck)
    : Plan(plan_that_fits(comm, deck)), domain(comm, partition) {}

std::int64_t edge_of(const Bench& bench, std::int64_t on_host, std::int64_t on_gpu) {
  if (bench.options.n > 1'000'000)
    throw Failure(Status::error, "--n is the cells along an edge here; choose a smaller one");
  return bench.size(on_host, on_gpu);
}

Bench::Contender triad_contender(const Bench& bench) {
  const std::int64_t length = triad_length();
  const Vector a = zeros<double>("tuisku::stream::a", length), b = zeros<double>("tuisku::stream::b", length),
               c = zeros<double>("tuisku::stream::c", length);
  const double bytes = 3.0 * sizeof(double) * double(length) * bench.comm.size();
  return {{"triad", "tuisku", length, "double", 0, 0, bytes}, [=] { stream_triad(b, 0.5, c, a); }};
}

void print_phases(const Log& log, const std::vector<KernelTiming>& phases, const KernelTiming& triad) {
  log.line("  {:<18}{:>10}{:>10}{:>10}{:>10}", "phase", "ms", "bytes", "GB/s", "of triad");
  for (const KernelTiming& t : phases)
    log.line("  {:<18}{:>10.3f}{:>10}{:>10.1f}{:>8.0f} %", t.name, 1e3 * t.seconds / double(t.calls),
             format_bytes(t.bytes_per_call), t.gb_per_s(), 100 * t.gb_per_s() / triad.gb_per_s());
}

}  // namespace tuisku
