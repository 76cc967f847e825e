// The deck's sources, in the program's units.
#pragma once

#include "src/deck/settings.hpp"

namespace tuisku {

struct SurfaceSourceSetup {
  std::string key;
  int species, target;
  Waveform current;
  double particles;  ///< in a step, for each unit of that current
  double thermal_speed, speed;
  double perveance;  ///< of a particle a step from unit area; zero on a wall without a potential
};

/// One species of a source.
struct VolumeSourceSetup {
  int region, species;
  Waveform rate;
  double particles;  ///< in a cell and a step, for each unit of that rate
  Population population;
};

struct SourceSetup {
  Random random;
  std::vector<SurfaceSourceSetup> on_surfaces{};
  std::vector<VolumeSourceSetup> in_volumes{};

  [[nodiscard]] bool any() const { return !on_surfaces.empty() || !in_volumes.empty(); }
};

struct Problem;

/// The problem must have its species.
SourceSetup make_sources(const Settings& deck, const Problem& problem);

}  // namespace tuisku
