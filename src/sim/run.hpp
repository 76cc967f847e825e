// `tuisku DECK`: from the file to the figure of merit.
#pragma once

#include <string>
#include <vector>

#include "src/comm/communicator.hpp"
#include "src/comm/failure.hpp"

namespace tuisku {

struct RunOptions {
  std::string deck, output;
  std::vector<std::string> overrides;
  bool dry_run = false;
};

/// Throws a Failure for every outcome but a valid run, once the report is written.
void run_deck(const Communicator& comm, const RunOptions& options);

}  // namespace tuisku
