#include "src/sim/bodies/circuit.hpp"

#include <algorithm>
#include <set>

namespace tuisku {

Circuit::Circuit(const std::vector<ConductorSettings>& conductors) {
  std::vector<std::vector<int>> followers(conductors.size());
  int floating = 0;
  for (int c = 0; c < int(conductors.size()); ++c) {
    const ConductorSettings& conductor = conductors[c];
    connections_.push_back({conductor.bias, conductor.relative_to.value_or(-1)});
    (conductor.relative_to ? followers[*conductor.relative_to] : order_).push_back(c);
    initial_.push_back(conductor.initial);
    groups_.push_back(conductor.floats ? floating++ : -1);
  }
  for (int c = 0; c < int(conductors.size()); ++c) {
    if (conductors[c].impedance) groups_[c] = floating + impedances_++;
    if (!conductors[c].metered) continue;
    Source source{conductor_target(c), conductors[c].bias, conductors[c].impedance, {conductor_target(c)}};
    for (std::size_t n = 0; n < source.fed.size(); ++n)
      for (const int follower : followers[source.fed[n] - wall_count]) source.fed.push_back(conductor_target(follower));
    sources_.push_back(std::move(source));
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
    values[c] = connection.bias(time) + (connection.relative_to < 0 ? 0 : values[connection.relative_to]);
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
  std::set<double> times;
  for (const auto& [waveform, sign] : terms)
    for (const double time : waveform->telling_times()) times.insert(time);
  for (const double time : times) {
    double difference = 0, scale = 0;
    for (const auto& [waveform, sign] : terms) {
      const double bias = (*waveform)(time);
      difference += sign * bias;
      scale = std::max(scale, std::abs(bias));
    }
    if (std::abs(difference) > 1e-12 * scale) return false;
  }
  return true;
}

}  // namespace tuisku
