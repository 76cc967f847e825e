// A run's fields, surfaces, particles and impacts in openPMD, and the running sums behind their averages.
#pragma once

#include "src/sim/diagnostics/cycle.hpp"
#include "src/sim/diagnostics/spectra.hpp"

namespace tuisku {

/// Every method is collective.
class Snapshots {
 public:
  Snapshots(const Domain& domain, const Settings& deck, const Problem& problem, const Bodies& bodies,
            std::int64_t average_from);

  /// How many arrays over the nodes it holds at the most.
  static int vectors(const Problem& problem);
  /// How many of them are sums, which a checkpoint holds.
  static int sums(const Problem& problem);

  /// After each step, and at step 0 once it has been observed: adds to the averages, and writes a file if one is due.
  void record(Simulation& simulation, bool last);

  /// At a restart with no step left: writes the last step's file, if the run before did not.
  void complete(Simulation& simulation);

  /// A restart keeps the averages that have begun, unless its own `average_from` is still ahead.
  void persist(Archive& archive, Simulation& simulation);

  /// Between a step's solve and its move.
  void sample(const Simulation& simulation);

  /// Drops the averages so far, for new ones from the present step.
  void begin_averages(const Simulation& simulation);
  /// Its sums count macro-particles, so the averages begin anew.
  void follow_thinning(const Simulation& simulation);
  /// The step after which the averages begin.
  [[nodiscard]] std::int64_t average_from() const { return average_from_; }

 private:
  /// One of φ, ρ and the species' numbers, at the nodes.
  struct Quantity {
    Vector now, sum;
    std::int64_t steps = 0;        ///< in the sum
    std::int64_t counted_at = -1;  ///< the step of a species' `now`
  };

  /// The lists of a SurfaceTally at this rank's share of the points, since a step.
  struct Tally {
    std::vector<double> counts;
    std::int64_t since = 0;
  };

  void measure(int quantity, Simulation& simulation);
  void take_tally(Simulation& simulation);
  void write(Simulation& simulation, bool last);
  void add_meshes(OpenPmdFile& file, const Simulation& simulation) const;
  void add_media(OpenPmdFile& file, const Simulation& simulation) const;
  void add_surfaces(OpenPmdFile& file, const Simulation& simulation) const;
  void add_species(OpenPmdFile& file, const Simulation& simulation) const;

  const Domain& domain_;
  const Settings& deck_;
  const Problem& problem_;
  const Bodies& bodies_;
  std::int64_t average_from_;
  Vector permittivity_;               ///< at the nodes
  std::vector<std::string> records_;  ///< of the species, conductors, spectra and distributions, in that order
  std::vector<Quantity> quantities_;  ///< none if no fields are written
  Tally since_file_, since_average_;
  Spectra spectra_;
  std::optional<CycleMeans> cycle_;
};

}  // namespace tuisku
