#include "src/sim/bodies/circuit.hpp"

#include <algorithm>
#include <set>

namespace tuisku {
namespace {

/// Linear between rows, and level before the first and after the last.
double look_up(const Waveform& table, double time) {
  const auto after =
      std::upper_bound(table.begin(), table.end(), time, [](double t, const auto& row) { return t < row[0]; });
  if (after == table.begin()) return table.front()[1];
  if (after == table.end()) return table.back()[1];
  const auto& [t0, v0] = *(after - 1);
  const auto& [t1, v1] = *after;
  return v0 + (v1 - v0) * (time - t0) / (t1 - t0);
}

}  // namespace

Circuit::Circuit(const std::vector<ConductorSettings>& conductors) {
  std::vector<std::vector<int>> followers(conductors.size());
  int floating = 0;
  for (int c = 0; c < int(conductors.size()); ++c) {
    const ConductorSettings& conductor = conductors[c];
    connections_.push_back({conductor.bias, conductor.relative_to.value_or(-1)});
    (conductor.relative_to ? followers[*conductor.relative_to] : order_).push_back(c);
    groups_.push_back(conductor.floats ? floating++ : -1);
  }
  for (std::size_t n = 0; n < order_.size(); ++n) {
    const int leader = order_[n];
    for (const int c : followers[leader]) {
      connections_[c].depth = connections_[leader].depth + 1;
      groups_[c] = groups_[leader];
      order_.push_back(c);
    }
  }
}

std::vector<double> Circuit::potentials(double time) const {
  std::vector<double> values(connections_.size());
  for (const int c : order_) {
    const Connection& connection = connections_[c];
    values[c] = look_up(connection.bias, time) + (connection.relative_to < 0 ? 0 : values[connection.relative_to]);
  }
  return values;
}

bool Circuit::wired_together(int a, int b) const {
  if (groups_[a] != groups_[b]) return false;
  // Their difference is the signed sum of the biases on the way from each to a conductor that they share, or to ground.
  std::vector<std::pair<const Waveform*, double>> terms;
  const auto depth = [&](int c) { return c < 0 ? -1 : connections_[c].depth; };
  while (a != b) {
    const bool from_a = depth(a) >= depth(b);
    int& end = from_a ? a : b;
    terms.emplace_back(&connections_[end].bias, from_a ? 1 : -1);
    end = connections_[end].relative_to;
  }
  // Biases are linear between rows, so a sum that is zero at every row of their tables is always zero.
  std::set<double> times;
  for (const auto& [table, sign] : terms)
    for (const auto& [time, bias] : *table) times.insert(time);
  for (const double time : times) {
    double difference = 0, scale = 0;
    for (const auto& [table, sign] : terms) {
      const double bias = look_up(*table, time);
      difference += sign * bias;
      scale = std::max(scale, std::abs(bias));
    }
    if (std::abs(difference) > 1e-12 * scale) return false;
  }
  return true;
}

}  // namespace tuisku
