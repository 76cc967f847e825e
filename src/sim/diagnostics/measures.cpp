#include "src/sim/diagnostics/measures.hpp"

#include <numeric>

namespace tuisku {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double slope(const std::vector<double>& x, const std::vector<double>& y) {
  if (x.size() < 2) return not_a_number;
  const double centre = mean(x);
  double xy = 0, xx = 0;
  for (std::size_t n = 0; n < x.size(); ++n) {
    xy += (x[n] - centre) * y[n];
    xx += (x[n] - centre) * (x[n] - centre);
  }
  return xy / xx;
}

Series between(const Series& all, double from, double to) {
  Series part;
  for (std::size_t n = 0; n < all.times.size(); ++n) {
    if (all.times[n] < from * (1 - 1e-12) || all.times[n] > to * (1 + 1e-12)) continue;
    part.times.push_back(all.times[n]);
    part.values.push_back(all.values[n]);
  }
  return part;
}

/// A restart may change the rows' spacing. Each row is then repeated for as long as it stands for, so that means are
/// over time.
Table evenly_spaced(const Table& history) {
  const std::vector<double> steps = history["step"];
  std::int64_t spacing = 0;
  for (const double step : steps) spacing = std::gcd(spacing, std::int64_t(step));
  Table even{history.columns, {}};
  for (std::size_t n = 0; n < steps.size(); ++n)
    even.rows.insert(even.rows.end(), n == 0 ? 1 : std::int64_t(steps[n] - steps[n - 1]) / spacing, history.rows[n]);
  return even;
}

Series after(const Series& all, double time) {
  const auto first = std::upper_bound(all.times.begin(), all.times.end(), time * (1 + 1e-12)) - all.times.begin();
  return {{all.times.begin() + first, all.times.end()}, {all.values.begin() + first, all.values.end()}};
}

double measure(const Settings& deck, const CheckSettings& check, const Series& all, Column::Kind kind) {
  const bool is_mean = check.measure == Measure::mean,
             is_current = kind == Column::Kind::current || kind == Column::Kind::rate;
  const double from = check.from.value_or(is_mean ? double(deck.time.average_from) * deck.time.dt : 0);
  Series series = between(all, from, check.to.value_or(std::numeric_limits<double>::infinity()));
  // These columns tell of the steps before their row, and the first row has none.
  if (is_current || kind == Column::Kind::last_solve) series = after(series, 0);
  // So the row at `from` lies outside their mean, unless the check asks for that row alone.
  if ((is_current || kind == Column::Kind::level) && is_mean && !after(series, from).times.empty())
    series = after(series, from);
  if (is_mean) return mean(series.values);
  if (check.measure == Measure::drift) return drift(series);
  // Rates are given for the amplitude, and an energy is its square.
  const double power = kind == Column::Kind::energy ? 2 : 1;
  if (check.measure == Measure::frequency) return peak_frequency(series) / power;
  return growth_rate(check.measure == Measure::peak_growth_rate ? peaks(series) : series) / power;
}

MeanValue mean_value(const std::string& name, const std::vector<double>& values) {
  return block_average(name, values)
      .value_or(MeanValue{name, 0, 0, 0, 0, false,
                          "under 10 rows of the history are averaged, too few to tell a drift; raise time.steps, or "
                          "lower output.history_every"});
}

}  // namespace

double growth_rate(const Series& series) {
  std::vector<double> logarithms = series.values;
  for (double& value : logarithms) value = std::log(std::abs(value));
  return slope(series.times, logarithms);
}

Series peaks(const Series& series) {
  const std::vector<double>&t = series.times, &y = series.values;
  Series found;
  if (y.empty()) return found;
  const double floor = *std::min_element(y.begin(), y.end());
  bool climbing = false;
  std::size_t extreme = 0;  // the highest row of this climb, or the lowest of this descent
  for (std::size_t n = 1; n < y.size(); ++n) {
    if (climbing ? y[n] > y[extreme] : y[n] < y[extreme]) extreme = n;
    const double high = std::max(y[n], y[extreme]), low = std::min(y[n], y[extreme]);
    const double least_height = found.values.empty() ? 0 : (found.values.back() - floor) / 100;
    if (high - floor <= 2 * (low - floor) || (!climbing && high - floor <= least_height)) continue;
    if (climbing) {
      const std::size_t k = extreme;
      const double rise = (y[k + 1] - y[k - 1]) / 2, offset = rise / (2 * y[k] - y[k - 1] - y[k + 1]);
      found.times.push_back(t[k] + offset * (t[k + 1] - t[k]));
      found.values.push_back(y[k] + offset * rise / 2);
    }
    climbing = !climbing;
    extreme = n;
  }
  return found;
}

double peak_frequency(const Series& series) {
  const std::vector<double> times = peaks(series).times;
  std::vector<double> number(times.size());
  std::iota(number.begin(), number.end(), 0);
  return 2 * pi / slope(number, times);
}

double mean(const std::vector<double>& values) {
  return values.empty() ? not_a_number : std::reduce(values.begin(), values.end()) / double(values.size());
}

double drift(const Series& series) {
  if (series.values.size() < 2) return not_a_number;
  double largest = 0;
  for (const double value : series.values)
    if (const double change = std::abs(value / series.values[0] - 1); !(change <= largest) && !std::isnan(largest))
      largest = change;
  return largest;
}

std::optional<MeanValue> block_average(const std::string& name, const std::vector<double>& values) {
  constexpr int blocks = 10;
  const auto count = std::ptrdiff_t(values.size());
  if (count < blocks) return std::nullopt;
  std::vector<double> places, means;
  for (int b = 0; b < blocks; ++b) {
    places.push_back((b + 0.5) / blocks - 0.5);
    means.push_back(mean({values.begin() + count * b / blocks, values.begin() + count * (b + 1) / blocks}));
  }
  const double centre = mean(means), change = slope(places, means);
  double about_mean = 0, about_line = 0, spread = 0;
  for (int b = 0; b < blocks; ++b) {
    about_mean += std::pow(means[b] - centre, 2);
    about_line += std::pow(means[b] - centre - change * places[b], 2);
    spread += places[b] * places[b];
  }
  const double change_error = std::sqrt(about_line / (blocks - 2) / spread);
  return MeanValue{name,   mean(values), std::sqrt(about_mean / (blocks - 1) / blocks),
                   change, change_error, std::abs(change) > std::max(0.02 * std::abs(centre), 4 * change_error)};
}

std::vector<double> net_current(const Table& rows, const std::string& target, const SpeciesSettings& species) {
  std::vector<double> net = rows[target + ".current." + species.name];
  if (const std::string emitted = target + ".emitted." + species.name;
      std::count(rows.columns.begin(), rows.columns.end(), emitted) > 0)
    std::transform(net.begin(), net.end(), rows[emitted].begin(), net.begin(), std::minus<>());
  return net;
}

Table averaged_rows(const Table& history, std::int64_t average_from) {
  Table table = evenly_spaced(history);
  const std::vector<double> steps = table["step"];
  table.rows.erase(
      table.rows.begin(),
      table.rows.begin() + (std::upper_bound(steps.begin(), steps.end(), double(average_from)) - steps.begin()));
  return table;
}

std::vector<MeanValue> means_of_kind(Column::Kind kind, const Settings& deck, const Table& rows) {
  std::vector<MeanValue> means;
  const std::vector<Column> columns = history_columns(deck);
  for (std::size_t n = 0; n < columns.size(); ++n)
    if (columns[n].kind == kind) means.push_back(mean_value(rows.columns[n], rows.column(n)));
  return means;
}

std::vector<MeanValue> mean_potentials(const Settings& deck, const std::vector<int>& groups, const Table& rows) {
  std::vector<MeanValue> potentials;
  const auto add = [&](const std::string& name) { potentials.push_back(mean_value(name, rows[name])); };
  for (std::size_t c = 0; c < groups.size(); ++c)
    if (groups[c] >= 0 || deck.conductors[c].bias.frequency() > 0) add(deck.conductors[c].name + ".potential");
  for (const ConductorSettings& conductor : deck.conductors)
    if (conductor.coating) add(conductor.name + ".surface_potential");
  for (const DielectricSettings& dielectric : deck.dielectrics) add(dielectric.name + ".surface_potential");
  return potentials;
}

std::vector<Check> evaluate_checks(const Settings& deck, const Table& history, const Table& summed) {
  if (deck.checks.empty()) return {};
  const Table even = evenly_spaced(summed);
  const std::vector<Column> columns = history_columns(deck);
  std::vector<Check> checks;
  for (const CheckSettings& check : deck.checks) {
    const Table& table = check.measure == Measure::mean ? even : history;
    const std::size_t n = history.index_of(check.column);
    std::vector<double> values = table.column(n);
    if (check.minus)
      std::transform(values.begin(), values.end(), table[*check.minus].begin(), values.begin(), std::minus<>());
    checks.push_back({check.name, measure(deck, check, {table["time"], values}, columns[n].kind), check.expected,
                      check.tolerance * (check.expected == 0 ? 1 : std::abs(check.expected)), check.source});
  }
  return checks;
}

}  // namespace tuisku
