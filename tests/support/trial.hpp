// A deck's text, set up and run inside a test.
#pragma once

#include "src/io/history.hpp"
#include "src/sim/planning/plan.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku::test {

using Overrides = std::vector<std::string>;

struct Setup : Plan {
  Setup(const std::string& text, const Overrides& overrides = {}, const Communicator& comm = Communicator());
  explicit Setup(const Deck& deck, const Communicator& comm = Communicator());

  Domain domain;
};

struct Table : tuisku::Table {
  /// Over the rows first ≤ row < end.
  [[nodiscard]] double mean(const std::string& column, int first, int end) const;
  [[nodiscard]] double largest(const std::string& column) const;
};

/// Runs the deck's steps, and returns its history.
Table run(const Plan& plan, Simulation& simulation);
Table run(const std::string& text, const Overrides& overrides = {}, const Communicator& comm = Communicator());

/// This rank's particles of one species.
std::vector<Particle> particles_in(const Store& store, int species);

}  // namespace tuisku::test
