// The one count of all that creates or removes particles.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

/// What has happened on this rank since the ledger was last read. All entries are integers, so the order of additions
/// cannot matter.
struct Ledger {
  Array<std::int64_t> counts;  ///< for each species, of the particles in each account
  Array<std::int64_t> charge;  ///< the change of ρ at each node, in quanta; empty if the scheme keeps no ρ
  double quantum = 1;
  int targets = 0;
  bool has_emission = false, has_births = false;

  /// A node's sum overflows only past 2²³ of the largest macro-particles in one step.
  static constexpr double quanta_per_particle = 0x1p40;

  /// The accounts: first the sinks, and then the sources. Checkpoints hold them in this order.
  [[nodiscard]] static constexpr int absorbed_by(int target) { return target; }
  [[nodiscard]] constexpr int entered() const { return targets; }
  [[nodiscard]] constexpr int emitted_by(int target) const { return entered() + 1 + target; }
  /// By ionization, attachment and the sources in a volume, less those attached.
  [[nodiscard]] constexpr int born() const { return emitted_by(has_emission ? targets : 0); }
  [[nodiscard]] constexpr int accounts() const { return born() + int(has_births); }
  [[nodiscard]] constexpr bool is_source(int account) const { return account >= entered(); }

  [[nodiscard]] constexpr int entry(int species, int account) const { return species * accounts() + account; }
};

}  // namespace tuisku
