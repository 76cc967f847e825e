// The charges that give floating conductors, and those behind an impedance, their potentials at the start.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace tuisku {

/// Each conductor's potential if each group has these charges.
using PotentialsOf = std::function<std::vector<double>(const std::vector<double>&)>;

/// For each group. `wanted` is for each conductor, and `groups` gives their groups. The potentials are found to
/// `tolerance` times the largest, or times `volts`. Throws a Failure if no charges give them.
std::vector<double> initial_charges(const std::vector<std::optional<double>>& wanted, const std::vector<int>& groups,
                                    int group_count, const PotentialsOf& potentials_of, double volts, double tolerance);

}  // namespace tuisku
