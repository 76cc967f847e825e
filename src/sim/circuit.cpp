#include "src/sim/circuit.hpp"

#include <algorithm>

namespace tuisku {
namespace {

/// Linear between rows, and level before the first and after the last.
double look_up(const std::vector<std::array<double, 2>>& table, double time) {
  const auto after =
      std::upper_bound(table.begin(), table.end(), time, [](double t, const auto& row) { return t < row[0]; });
  if (after == table.begin()) return table.front()[1];
  if (after == table.end()) return table.back()[1];
  const auto& [t0, v0] = *(after - 1);
  const auto& [t1, v1] = *after;
  return v0 + (v1 - v0) * (time - t0) / (t1 - t0);
}

}  // namespace

Circuit::Circuit(const Json& conductors) {
  for (const Json& conductor : conductors) {
    const Json& potential = conductor["potential"];
    const Json& bias = potential.is_object() ? potential["bias"] : potential;
    Connection& connection = connections_.emplace_back();
    connection.floats = potential == "floating";
    connection.bias = bias.is_array() ? bias.get<Table>() : Table{{0, connection.floats ? 0 : bias.get<double>()}};
    if (potential.is_object())
      connection.relative_to =
          int(std::distance(conductors.begin(), conductors.find(potential["relative_to"].get<std::string>())));
  }
}

int Circuit::root(int conductor) const {
  while (connections_[conductor].relative_to >= 0) conductor = connections_[conductor].relative_to;
  return conductor;
}

std::vector<double> Circuit::potentials(double time) const {
  std::vector<double> values(connections_.size());
  for (int c = 0; c < int(values.size()); ++c)
    for (int link = c; link >= 0; link = connections_[link].relative_to)
      values[c] += look_up(connections_[link].bias, time);
  return values;
}

std::vector<int> Circuit::groups() const {
  std::vector<int> groups;
  groups.reserve(connections_.size());
  int count = 0;
  for (const Connection& connection : connections_) groups.push_back(connection.floats ? count++ : -1);
  for (int c = 0; c < int(groups.size()); ++c) groups[c] = groups[root(c)];
  return groups;
}

bool Circuit::wired_together(int a, int b) const {
  if (groups()[a] != groups()[b]) return false;
  // Potentials are linear between rows, so two that agree at every row of their tables always agree.
  for (const int end : {a, b})
    for (int link = end; link >= 0; link = connections_[link].relative_to)
      for (const auto& [time, bias] : connections_[link].bias)
        if (const std::vector<double> values = potentials(time);
            std::abs(values[a] - values[b]) > 1e-12 * std::abs(values[a]))
          return false;
  return true;
}

}  // namespace tuisku
