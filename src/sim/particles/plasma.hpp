// This rank's particles, and what they deposit.
#pragma once

#include "kernels/particles/deposit/assemble.hpp"
#include "src/comm/migration.hpp"
#include "src/sim/headroom.hpp"
#include "src/sim/particles/plasma_sizes.hpp"
#include "src/sim/particles/process.hpp"
#include "src/sim/particles/sheaths.hpp"

namespace tuisku {

/// Of a species' velocities, axis by axis.
struct Moments {
  double count;
  Real3 drift, variance;
};

class Plasma {
 public:
  /// Loads the particles or, if told not to, takes over those of an earlier partition's store, or waits for `persist`
  /// to bring them. It may grow by `spare_bytes`. Collective.
  Plasma(const Domain& domain, const Problem& problem, const Bodies& bodies, bool loaded = true,
         double spare_bytes = HUGE_VAL, const std::optional<PooledStore>& earlier = std::nullopt);

  /// The particles in their order, and their deposit. Collective.
  void persist(Archive& archive);

  /// J, and M or Σ qS, from this rank's cells, as of the last deposit.
  [[nodiscard]] const Sources& sources() const { return sources_; }
  /// Deposits every particle anew.
  void deposit(DepositKind kind);

  /// Completes J, once before each step's solve.
  void prepare_solve();

  /// Lets this step's particles in, and kicks and moves the others. The conductors' potentials are on the device.
  /// `finish_step` must follow. Collective.
  void push(const Vector& potential, const Vector& conductor_potentials = {},
            const std::array<double, wall_count>& drives = {}, std::int64_t step = 0);
  /// Runs the processes, hands over the particles that left their tiles, and completes the deposit. It then calls
  /// `also`, and waits for the device, on one rank only this once. If a GPU ran out of room, it calls that again.
  /// Collective.
  void finish_step(const std::function<void()>& also = {});
  /// Of the last push: the kinetic energy before it, and after it as the work identity counts it.
  [[nodiscard]] std::vector<double> push_energies() const { return energies_.read(); }
  /// Moves each particle by −strength (q/m) ∇ψ and deposits. Collective.
  void shift(const Vector& psi, double strength, DepositKind kind);

  /// What lost and entering particles have added to ρ since the last call, on the owners. Collective.
  void take_booked_charge(const Vector& change) const;
  [[nodiscard]] const Sheaths& sheaths() const { return sheaths_; }
  /// The ledger's counts on this rank since the last call.
  std::vector<std::int64_t> take_counts() {
    return std::exchange(untaken_, std::vector<std::int64_t>(untaken_.size()));
  }
  [[nodiscard]] const Ledger& ledger() const { return books_.ledger; }

  [[nodiscard]] std::int64_t count(int species) const { return std::int64_t(counts_[species]); }
  [[nodiscard]] double kinetic_energy() const { return sum(deposit_.sums.kinetic); }
  /// How many particles left their tiles in the last pass.
  [[nodiscard]] std::int64_t leavers() const { return leavers_; }
  /// Whether the particles are about to outgrow their headroom. Collective.
  [[nodiscard]] bool is_crowded() const { return headroom_.is_nearly_used(double(store_.particles)); }
  [[nodiscard]] const PooledStore& store() const { return store_; }

  /// Each owned node's volume outside the solid conductors. Collective.
  [[nodiscard]] Vector open_volumes() const;

  /// Over all ranks; zero for a species without particles. Collective.
  [[nodiscard]] Moments moments(int species) const;
  /// Σ S_i of one species, on the owners. Collective.
  void number_at_nodes(int species, const Vector& numbers) const;
  [[nodiscard]] const Array<Species>& species() const { return paths_.species; }
  /// Adds the processes' means over the steps since the last call. Collective.
  void observe(std::int64_t steps, Observation& seen);
  /// The process of a type, or null if the run has none.
  template <class Wanted>
  [[nodiscard]] const Wanted* find() const {
    for (const auto& process : processes_)
      if (const auto* found = dynamic_cast<const Wanted*>(process.get())) return found;
    return nullptr;
  }

 private:
  [[nodiscard]] Scene scene(const Bodies& bodies) const;
  void add_processes(const Bodies& bodies);
  void load();
  void take_over(const PooledStore& earlier);
  [[nodiscard]] ParticleStep this_step();
  /// Queues `pass_`, and the moves of the particles that it marks.
  void run_pass();
  /// Puts the movers, wherever they are for, into their bins.
  void take_in();
  /// Queues again the pass and the processes, for what found no room.
  void resume();
  /// Brings the host's count of the movers up to date.
  void count_movers_now();
  void migrate(int first_slot = 0);
  /// Queues `rest`, which must take the movers into the store, and reads all counts. Empties the mover buffer.
  void conclude(const std::function<void()>& rest);

  const Domain& domain_;
  const Problem& problem_;
  TunedParameters tuned_;  ///< the store is laid out by it, so it lasts the run
  PlasmaSizes sizes_;
  Array<TreeNode> tree_nodes_;
  Array<Patch> patches_;
  Array<int> solid_;
  Sheaths sheaths_;
  Array<double> tile_clearances_;
  Paths paths_;
  Bookkeeper books_;
  DepositSetup deposit_;
  PassSetup pass_setup_;
  PooledStore store_;
  Sources sources_;
  MoverBuffer movers_;
  Schedule schedule_;
  Pass pass_{};
  std::int64_t step_ = 0;
  Sums energies_, queued_counts_;
  Readings<std::int64_t> queued_ledger_;
  std::vector<double> counts_;         ///< of each species
  std::vector<std::int64_t> untaken_;  ///< of the ledger
  std::int64_t leavers_ = 0;
  Migration migration_;
  Headroom headroom_;
  std::vector<std::unique_ptr<ParticleProcess>> processes_;
};

}  // namespace tuisku
