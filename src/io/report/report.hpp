// report.json, which every command writes, also after a failure.
#pragma once

#include <filesystem>

#include "src/base/failure.hpp"
#include "src/base/json.hpp"
#include "src/base/warning.hpp"
#include "src/io/report/energy.hpp"
#include "src/io/report/provenance.hpp"

namespace tuisku {

struct Check {
  std::string name;
  double value, expected;
  double tolerance;  ///< the largest |value − expected| that passes
  std::string source;

  [[nodiscard]] bool passed() const { return std::abs(value - expected) <= tolerance; }
};

struct KernelTiming {
  std::string name, variant;
  std::int64_t n;
  std::string precision;
  std::int64_t calls;
  double seconds;         ///< of all the calls
  double bytes_per_call;  ///< over all ranks
  double operations_per_call = 0;

  [[nodiscard]] double gflop_per_s() const { return operations_per_call * double(calls) / seconds / 1e9; }

  [[nodiscard]] double gb_per_s() const { return seconds > 0 ? bytes_per_call * double(calls) / seconds / 1e9 : 0; }
};

/// A history's column over the averaged rows.
struct MeanValue {
  std::string name;
  double mean, error;  ///< the standard error, from block averages
  double change;       ///< over those rows, by a straight line through the blocks
  double change_error;
  bool drifting;
  std::string withheld{};  ///< why the run cannot vouch for it; empty if it can
};

struct Report {
  Status status = Status::valid;
  std::string message;  ///< why the status is not valid
  Json deck, growth, rules, numerics;
  Json cuts;                               ///< at the end
  int moves = 0;                           ///< of the cuts
  std::int64_t first_step = 0, steps = 0;  ///< where this run began, and the step that it reached
  double particle_steps = 0;
  double earlier_figure = 0;  ///< of the run that wrote the checkpoint
  double iterations_mean = 0, newton_iterations_mean = 0, residual_max = 0;
  int iterations_max = 0;
  Energy energy;
  std::vector<Check> checks;
  Warnings warnings;
  std::int64_t average_from = 0;
  std::optional<bool> settled;  ///< of a run that was to end once it had
  std::vector<MeanValue> currents, potentials, rates, forces;
  std::vector<std::pair<std::string, double>> areas;  ///< of the conductors
  std::vector<KernelTiming> kernels;
  std::map<std::string, double> counts;    ///< of launches and the like, from a benchmark
  std::map<std::string, double> per_rank;  ///< what this rank holds; all ranks give the same names
  std::vector<int> wrong_ranks;

  /// A restart with no step left to take repeats the earlier figure.
  [[nodiscard]] double figure_of_merit(double loop_seconds) const {
    return loop_seconds > 0 ? particle_steps / loop_seconds : earlier_figure;
  }

  /// Those that are not withheld already.
  void withhold_means(const std::string& reason);
  /// Unless it has failed already, marks the report invalid if a check missed.
  void judge();
};

/// As the report, a plan and a checkpoint hold it. JSON has no infinity, so such a value is the largest number.
void to_json(Json& json, const Warning& warning);
void from_json(const Json& json, Warning& warning);

void to_json(Json& json, const MeanValue& mean);

/// An entry of `suspects`, from a report's provenance.
Json suspect_entry(const Json& provenance, int rank, const std::string& reason);

/// The report with its provenance, whole on the root. Collective.
Json report_json(const Communicator& comm, const Report& report);

/// Writes that, and returns it. Collective.
Json write_report(const Communicator& comm, const std::filesystem::path& directory, const Report& report);

/// An earlier command's report, on all ranks. Throws a Failure unless it is one whose answers were right, and no drill.
Json read_reference_report(const Communicator& comm, const std::filesystem::path& file);

}  // namespace tuisku
