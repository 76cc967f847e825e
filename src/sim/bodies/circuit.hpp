// How the conductors are wired: what sets each one's potential, and which share a floating charge.
#pragma once

#include "src/deck/settings.hpp"

namespace tuisku {

class Circuit {
 public:
  explicit Circuit(const std::vector<ConductorSettings>& conductors);

  /// Each conductor's potential at a time in the deck's units; for a floating one, its bias within its group. Behind an
  /// impedance it is what the source alone would give.
  [[nodiscard]] std::vector<double> potentials(double time) const;
  /// For each conductor, its group, or a negative number if its potential is given. The floating groups come
  /// first, and then those behind an impedance.
  [[nodiscard]] const std::vector<int>& groups() const { return groups_; }
  [[nodiscard]] int impedances() const { return impedances_; }

  /// At the start, of the conductors that the deck gives one.
  [[nodiscard]] const std::vector<std::optional<double>>& initial_potentials() const { return initial_; }

  /// A source whose current the history has.
  struct Source {
    int target;
    Waveform voltage;
    std::optional<Impedance> impedance;
    std::vector<int> fed;  ///< its own target, and all that are relative to that
  };
  /// In the order of the conductors.
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

  /// Whether two conductors are always at one potential, so that they may touch.
  [[nodiscard]] bool wired_together(int a, int b) const;

 private:
  struct Connection {
    Waveform bias;  ///< from the conductor that it is relative to, or from ground
    int relative_to = -1;
    int depth = 0;  ///< the links that lead from it to a fixed or floating conductor
  };

  std::vector<Connection> connections_;
  std::vector<int> order_;  ///< of the conductors, with each after the one that it is relative to
  std::vector<int> groups_;
  int impedances_ = 0;
  std::vector<std::optional<double>> initial_;
  std::vector<Source> sources_;
};

}  // namespace tuisku
