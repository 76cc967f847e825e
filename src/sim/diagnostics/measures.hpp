// What a deck's checks measure in its history. A measure that the data cannot give is NaN, and fails its check.
#pragma once

#include <optional>

#include "src/deck/columns.hpp"
#include "src/deck/settings.hpp"
#include "src/io/history.hpp"
#include "src/io/report/report.hpp"

namespace tuisku {

struct Series {
  std::vector<double> times, values;
};

/// The least-squares slope of ln|value| against time.
double growth_rate(const Series& series);
/// The maxima, each refined by a parabola through three rows. So that noise makes none, a maximum must stand twice as
/// high over the series' lowest value as the troughs beside it, and a hundredth as high as the maximum before.
Series peaks(const Series& series);
/// 2π over the spacing of the maxima, by least squares.
double peak_frequency(const Series& series);
double mean(const std::vector<double>& values);
/// The largest |value / first value − 1|.
double drift(const Series& series);

/// From ten blocks of the values, or nothing if there are fewer. A current drifts if the line through the blocks
/// changes by over 2 % of the mean, and by over four times its own standard error.
std::optional<MeanValue> block_average(const std::string& name, const std::vector<double>& values);

/// `summed` is the history with the means of StepMeans.
std::vector<Check> evaluate_checks(const Settings& deck, const Table& history, const Table& summed);

/// What a target absorbs of a species in each row, less what it emits.
std::vector<double> net_current(const Table& rows, const std::string& target, const SpeciesSettings& species);

/// The rows after a step, evenly spaced in time.
Table averaged_rows(const Table& history, std::int64_t average_from);
/// Of those rows. If they are too few, the means are withheld.
std::vector<MeanValue> means_of_kind(Column::Kind kind, const Settings& deck, const Table& rows);
/// Of the conductors that are in a group or have a drive that repeats, and then of the coatings, over the averaged
/// rows.
std::vector<MeanValue> mean_potentials(const Settings& deck, const std::vector<int>& groups, const Table& rows);

}  // namespace tuisku
