#include "src/sim/measures.hpp"

#include <numeric>

#include "physics/real3.hpp"

namespace tuisku {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double mean_of(const std::vector<double>& values) {
  return values.empty() ? not_a_number : std::reduce(values.begin(), values.end()) / double(values.size());
}

double slope(const std::vector<double>& x, const std::vector<double>& y) {
  if (x.size() < 2) return not_a_number;
  const double centre = mean_of(x);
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

double measure(const Json& deck, const Json& check, const History& history) {
  const std::string kind = check["measure"], column = check["of"];
  const double settled = deck["time"]["average_from"].get<double>() * deck["time"]["dt"].get<double>();
  const Series series =
      between({history.column("time"), history.column(column)}, check.value("from", kind == "mean" ? settled : 0.0),
              check.value("to", std::numeric_limits<double>::infinity()));
  if (kind == "mean") return mean(series);
  if (kind == "drift") return drift(series);
  // Rates are given for the amplitude, and an energy is its square.
  const double power = column == "field_energy" || column == "kinetic_energy" || column == "total_energy" ? 2 : 1;
  if (kind == "frequency") return peak_frequency(series) / power;
  return growth_rate(kind == "peak_growth_rate" ? peaks(series) : series) / power;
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

double mean(const Series& series) { return mean_of(series.values); }

double drift(const Series& series) {
  if (series.values.size() < 2) return not_a_number;
  double largest = 0;
  for (const double value : series.values)
    if (const double change = std::abs(value / series.values[0] - 1); !(change <= largest) && !std::isnan(largest))
      largest = change;
  return largest;
}

std::vector<Check> evaluate_checks(const Json& deck, const History& history) {
  std::vector<Check> checks;
  for (const Json& check : deck["checks"]) {
    const double expected = check["expected"], tolerance = check["tolerance"];
    checks.push_back({check["name"], measure(deck, check, history), expected,
                      expected == 0 ? tolerance : tolerance * std::abs(expected), check["source"]});
  }
  return checks;
}

}  // namespace tuisku
