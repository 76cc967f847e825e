#include "src/sim/particles/plasma.hpp"

#include <numeric>

#include "kernels/particles/deposit/open_volumes.hpp"
#include "kernels/particles/diagnostics/diagnostics.hpp"
#include "kernels/particles/store/listing.hpp"
#include "kernels/particles/store/takeover.hpp"
#include "kernels/particles/surfaces/orbits.hpp"
#include "src/sim/bodies/far_walls.hpp"
#include "src/sim/collisions/coulomb.hpp"
#include "src/sim/collisions/gas.hpp"
#include "src/sim/dielectrics/landing.hpp"
#include "src/sim/forces/impulses.hpp"
#include "src/sim/magnets/magnets.hpp"
#include "src/sim/particles/boundaries.hpp"
#include "src/sim/sources/sources.hpp"
#include "src/sim/surfaces/emission.hpp"
#include "src/sim/surfaces/tallies.hpp"

namespace tuisku {
namespace {

Array<Species> species_on_device(const Problem& problem) {
  std::vector<Species> species;
  species.reserve(problem.species.size());
  for (const SpeciesSetup& setup : problem.species) species.push_back(setup.particle);
  return to_device("tuisku::plasma::species", species);
}

Ledger make_ledger(const Problem& problem, const PlasmaSizes& sizes, int conductors) {
  double largest_charge = 0;
  for (const SpeciesSetup& setup : problem.species)
    largest_charge = std::max(largest_charge, std::abs(setup.particle.charge));
  Ledger ledger;
  ledger.targets = conductor_target(conductors) + int(problem.dielectrics.size());
  ledger.has_emission = problem.emission.has_value();
  ledger.has_births = problem.has_births();
  ledger.quantum = (largest_charge > 0 ? largest_charge : 1) / Ledger::quanta_per_particle;
  ledger.counts = zeros<std::int64_t>("tuisku::ledger::counts", problem.species.size() * ledger.accounts());
  ledger.charge = zeros<std::int64_t>("tuisku::ledger::charge", std::size_t(sizes.rho_nodes));
  return ledger;
}

CellSums make_sums(const PlasmaSizes& sizes) {
  return {sizes.keeps_sums, allocate<Vec>("tuisku::plasma::sums", std::size_t(sizes.sums)),
          zeros<double>("tuisku::plasma::kinetic", std::size_t(sizes.tiles)),
          zeros<double>("tuisku::plasma::pushed", std::size_t(sizes.tiles))};
}

Sources make_sources(const PlasmaSizes& sizes, DepositKind kind) {
  const auto array = [](const char* label, double size) { return zeros<double>(label, std::size_t(size)); };
  return {array("tuisku::plasma::current", sizes.nodes),
          array("tuisku::plasma::charge", sizes.nodes),
          {array("tuisku::plasma::response", sizes.response), array("tuisku::plasma::strength", sizes.rho_nodes),
           !kind.magnetized}};
}

PassSetup make_pass_setup(const Paths& paths, const DepositSetup& deposit, const Array<double>& of_tiles,
                          bool has_field) {
  const Sheath& sheath = paths.sheath;
  const Clearances near{sheath.layout, sheath.depth, pointer(sheath.clearance), pointer(of_tiles),
                        pointer(sheath.orbits)};
  return {paths.router, deposit.block.layout, deposit.species, near, deposit.sums, has_field, deposit.pages_per_thread};
}

/// Memory is planned for the default parameters, so others may keep the sums only where there is plenty to spare.
PlasmaSizes tuned_sizes(const Problem& problem, const Box& cells, std::int64_t points, const TunedParameters& tuned,
                        double spare_bytes) {
  const int tile_cells = tile_cells_of(tuned);
  const PlasmaSizes planned(problem, cells, points, tile_cells),
      wanted(problem, cells, points, tile_cells, tuned[knob::deposits_from]);
  return wanted.grid_bytes() - planned.grid_bytes() <= spare_bytes / 2 ? wanted : planned;
}

}  // namespace

Plasma::Plasma(const Domain& domain, const Problem& problem, const Bodies& bodies, bool loaded, double spare_bytes,
               const std::optional<PooledStore>& earlier)
    : domain_(domain),
      problem_(problem),
      tuned_(Tunable::deposit, problem.particles_per_cell()),
      sizes_(tuned_sizes(problem, domain.block().cells, bodies.points(), tuned_, spare_bytes)),
      tree_nodes_(to_device("tuisku::plasma::tree", bodies.tree.nodes())),
      patches_(to_device("tuisku::plasma::patches", bodies.tree.patches())),
      solid_(to_device("tuisku::plasma::solid", bodies.solid)),
      sheaths_(domain, problem, bodies, scene(bodies)),
      tile_clearances_(tile_clearance(sizes_.tiling, sheaths_.view())),
      paths_{{problem.mesh, sizes_.tiling, int(problem.species.size())},
             scene(bodies),
             species_on_device(problem),
             sheaths_.view()},
      books_{domain.block().layout, pointer(paths_.species),
             make_ledger(problem, sizes_, int(bodies.set.names.size()))},
      deposit_{domain.block(), pointer(paths_.species), make_sums(sizes_),
               device_is_host ? 1 : tuned_[knob::pages_per_thread]},
      pass_setup_(make_pass_setup(paths_, deposit_, tile_clearances_, problem.electric_field != Real3{})),
      store_(make_store(sizes_.tiling, int(problem.species.size()), earlier ? 0 : int(sizes_.pages))),
      sources_(make_sources(sizes_, problem.deposit)),
      movers_(make_mover_buffer(int(std::min<double>(sizes_.movers, INT_MAX)))),
      schedule_(make_schedule(sizes_.tiling.tiles(), tuned_[knob::runs_per_thread])),
      energies_("tuisku::plasma::energies", 2),
      queued_counts_("tuisku::plasma::counts", problem.species.size()),
      queued_ledger_("tuisku::ledger::counts", ledger().counts.size()),
      counts_(problem.species.size()),
      untaken_(ledger().counts.size()),
      migration_(domain),
      headroom_(domain.comm(), problem, spare_bytes, sizes_.particles, sizes_.movers) {
  add_processes(bodies);
  if (loaded) load();
  if (earlier) take_over(*earlier);
}

// In the order in which they act.
void Plasma::add_processes(const Bodies& bodies) {
  const Communicator& comm = domain_.comm();
  const auto add = [&](auto process) { processes_.push_back(std::move(process)); };
  auto currents = problem_.output.fields ? std::make_unique<SurfaceCurrents>(domain_, problem_, bodies) : nullptr;

  if (problem_.mesh.has_far_walls())
    add(std::make_unique<FarInflow>(domain_, problem_, solid_, centre_of(bodies, problem_.mesh), headroom_));
  else
    add(std::make_unique<Inflow>(domain_, problem_, solid_));
  if (problem_.gas) add(std::make_unique<Gas>(domain_, problem_, headroom_));
  if (problem_.applied_field) add(std::make_unique<Gyration>(domain_, problem_));
  const SurfaceTally tally = currents ? currents->tally() : SurfaceTally{};
  if (problem_.sources.any()) add(std::make_unique<Injection>(domain_, problem_, bodies, solid_, headroom_, tally));
  if (problem_.emission) add(std::make_unique<Emission>(domain_, problem_, bodies, headroom_, tally));
  if (!problem_.dielectrics.empty() && sheaths_.view().exists()) {
    auto landing = std::make_unique<Landing>(domain_, problem_, bodies, sheaths_, ledger().quantum);
    paths_.insulators = landing->view();
    add(std::move(landing));
  }
  if (currents) add(std::move(currents));
  if (!problem_.output.impact_targets.empty()) add(std::make_unique<ImpactSpectra>(comm, problem_, ledger().targets));
  if (!problem_.output.forces.empty()) {
    auto impulses = std::make_unique<Impulses>(comm, problem_, bodies);
    paths_.impulses = impulses->tally();
    add(std::move(impulses));
  }
  if (problem_.is_open()) add(std::make_unique<Absorption>());
  if (problem_.coulomb) add(std::make_unique<Coulomb>(comm, *problem_.coulomb, sizes_.tiling.tiles()));
}

Scene Plasma::scene(const Bodies& bodies) const {
  Scene scene = host_scene(problem_, bodies);
  scene.surfaces = {tree_nodes_.data(), patches_.data(), int(tree_nodes_.size())};
  return scene;
}

// In batches, so that the mover buffer stays a small part of the store.
void Plasma::load() {
  constexpr std::int64_t batches = 32;
  const std::int64_t tiles = store_.tiling.tiles();
  for (int s = 0; s < store_.species; ++s) {
    const SpeciesSetup& species = problem_.species[s];
    if (!species.profile) continue;
    std::vector<std::int64_t> before;
    with_profiles(domain_.comm(), [&] { before = particles_before_cells(species, domain_.block().cells); });
    const Array<std::int64_t> on_device = to_device("tuisku::plasma::before_cells", before);
    for (std::int64_t batch = 0; batch < batches && species.fill; ++batch) {
      load_counted(paths_.router, paths_.scene, solid_, s, species.population, on_device,
                   before.back() * batch / batches, before.back() * (batch + 1) / batches, movers_);
      take_in();
    }
  }
  for (std::int64_t batch = 0; batch < batches; ++batch) {
    for (int s = 0; s < store_.species; ++s)
      if (problem_.species[s].fill && !problem_.species[s].profile)
        tuisku::load(paths_.router, paths_.scene, solid_, s, problem_.species[s].population,
                     int(tiles * batch / batches), int(tiles * (batch + 1) / batches), movers_);
    take_in();
  }
}

void Plasma::take_over(const PooledStore& earlier) {
  constexpr int most_batches = 32, least_pages = 256;
  Takeover takeover(earlier, store_);
  const int pages = std::max(least_pages, takeover.pages_left() / most_batches + 1);
  for (int left = domain_.comm().max(takeover.pages_left() / pages); left >= 0; --left) {
    takeover.empty_pages(pages, paths_.router, movers_);
    take_in();
  }
}

void Plasma::take_in() {
  migrate();
  conclude([&] { admit(store_, movers_); });
}

void Plasma::persist(Archive& archive) {
  for (int s = 0; s < store_.species; ++s) {
    archive.particles("particles." + std::to_string(s), store_, s, [&](const Vector& columns) {
      add_movers(columns, s, paths_.router, movers_);
      take_in();
    });
  }

  sheaths_.persist(archive);
  for (const auto& process : processes_) process->persist(archive);

  // A new deposit would add in another order than the step's did, and so round otherwise.
  const Response& response = sources_.response;
  const bool restored =
      archive.own("deposit.kinetic", deposit_.sums.kinetic) && archive.own("deposit.current", sources_.current) &&
      (problem_.deposit.implicit
           ? archive.own("deposit.response", response.entries) && archive.own("deposit.strength", response.strength)
           : archive.own("deposit.charge", sources_.charge));
  if (!restored) deposit(problem_.deposit);

  // With several workers, the room that each has decides the order of the movers.
  const Vector schedule =
      to_device<double>("tuisku::plasma::schedule", {double(schedule_.workers.size()), double(schedule_.segment)});
  if (archive.own("crew", schedule) && element(schedule, 0) == double(schedule_.workers.size()))
    schedule_.segment = std::int64_t(element(schedule, 1));
}

void Plasma::deposit(DepositKind kind) { deposit_all(deposit_, store_, kind, sources_); }

ParticleStep Plasma::this_step() {
  return {step_,
          paths_,
          books_,
          store_,
          movers_,
          [this] { count_movers_now(); },
          [this](int first_slot) { migrate(first_slot); }};
}

void Plasma::run_pass() {
  if (store_.bins() == 0) return;
  advance(pass_setup_, pass_, store_, schedule_, movers_);
  if (pass_.shift != 0)
    follow_shifts(paths_, pass_setup_.layout, pass_.potential, pass_.shift, movers_);
  else
    follow_leavers(paths_, movers_);
}

void Plasma::prepare_solve() {
  const ParticleStep step = this_step();
  for (const auto& process : processes_) process->before_solve(step, sources_.current);
}

void Plasma::push(const Vector& potential, const Vector& conductor_potentials,
                  const std::array<double, wall_count>& drives, std::int64_t step) {
  const Batch batch;
  step_ = step;
  pass_ = {problem_.deposit, potential};
  sheaths_.update(potential, conductor_potentials, drives);
  sum(deposit_.sums.kinetic, energies_.outlet(0));
  const ParticleStep work = this_step();
  for (const auto& process : processes_) process->before_pass(work, pass_);
  run_pass();
}

void Plasma::finish_step(const std::function<void()>& also) {
  const Batch batch;
  ParticleStep step = this_step();
  for (const auto& process : processes_) process->on_movers(step);
  if (!step.has_migrated) migrate();
  conclude([&] {
    for (const auto& process : processes_) process->on_impacts(step);
    if (std::any_of(processes_.begin(), processes_.end(), std::mem_fn(&ParticleProcess::works_in_cells))) {
      admit(store_, movers_);
      for (const auto& process : processes_) process->in_cells(step);
      deposit(problem_.deposit);
    } else {
      deposit_arrivals(deposit_, store_, movers_, problem_.deposit, pass_.deposits(deposit_.sums), sources_);
    }
    sum(deposit_.sums.pushed, energies_.outlet(1));
    if (also) also();
  });
  for (const auto& process : processes_) process->end_step(step);
}

void Plasma::shift(const Vector& psi, double strength, DepositKind kind) {
  pass_ = {kind, psi, strength};
  run_pass();
  migrate();
  conclude([&] { deposit_arrivals(deposit_, store_, movers_, kind, pass_.deposits(deposit_.sums), sources_); });
}

void Plasma::resume() {
  pass_.resumes = true;
  run_pass();
  const ParticleStep step = this_step();
  for (const auto& process : processes_) process->resume(step);
}

void Plasma::count_movers_now() {
  while (!movers_.is_counted) {
    queue_counts(movers_);
    if (!count_movers(movers_)) resume();
  }
}

void Plasma::migrate(int first_slot) {
  if (domain_.comm().size() == 1) return;
  count_movers_now();
  migration_.run(paths_.router, movers_, first_slot);
}

void Plasma::conclude(const std::function<void()>& rest) {
  for (const Batch batch;; resume()) {
    rest();
    count_particles(store_, queued_counts_.outlet());
    tuisku::take_counts(ledger(), queued_ledger_.outlet());
    queue_counts(movers_);
    const std::vector<std::int64_t> booked = queued_ledger_.read();
    std::transform(booked.begin(), booked.end(), untaken_.begin(), untaken_.begin(), std::plus<>());
    if (count_movers(movers_)) break;
  }
  counts_ = queued_counts_.read();
  store_.particles = std::int64_t(std::reduce(counts_.begin(), counts_.end()));
  leavers_ = movers_.leavers;
  empty(movers_);
}

void Plasma::take_booked_charge(const Vector& change) const {
  tuisku::take_booked_charge(ledger(), movers_, change);
  domain_.sum(change);
}

void Plasma::number_at_nodes(int species, const Vector& numbers) const {
  set_zero(numbers);
  count_at_nodes(domain_.block().layout, store_, species, numbers);
  domain_.sum(numbers);
}

void Plasma::observe(std::int64_t steps, Observation& seen) {
  for (const auto& process : processes_) process->observe(steps, seen);
}

Moments Plasma::moments(int species) const {
  const Real3 centre = problem_.species[species].population.drift;
  VelocitySums sums = sum_velocities(store_, species, centre);
  domain_.comm().sum_each(sums);
  if (sums[6] == 0) return {};
  const Real3 mean = (1 / sums[6]) * Real3{sums[0], sums[1], sums[2]};
  Real3 variance = (1 / sums[6]) * Real3{sums[3], sums[4], sums[5]} - mean * mean;
  for (double& value : variance) value = std::max(value, 0.0);
  return {sums[6], centre + mean, variance};
}

Vector Plasma::open_volumes() const {
  Vector volumes = domain_.field("tuisku::plasma::open_volumes");
  add_open_volumes(domain_.block(), paths_.scene, solid_, volumes);
  domain_.sum(volumes);
  scale(problem_.mesh.cell_volume(), volumes, volumes);
  return volumes;
}

}  // namespace tuisku
