// What the scored suite runs. A change to any of this, or to the work in its decks, makes a new version, and the decks
// of the old one stay.
#pragma once

#include <array>
#include <string>

namespace tuisku {

inline constexpr int suite_version = 1;

struct SuiteDeck {
  const char* name;  ///< in inputs/suite
  double weight;     ///< in the score
};
inline constexpr std::array<SuiteDeck, 4> suite_decks{
    {{"wave_1", 0.2}, {"field_1", 0.2}, {"sheath_1", 0.3}, {"dust_1", 0.3}}};

/// Each is a cube of copies of the decks, so that a rank's block has one shape at all sizes.
struct SuiteSize {
  std::string name;
  double bytes;  ///< that a rank needs at most
  int factor;    ///< the decks' `growth.factor`
};
inline const std::array<SuiteSize, 7> suite_sizes{{{"100MB", 100e6, 1},
                                                   {"600MB", 600e6, 8},
                                                   {"2GB", 2e9, 27},
                                                   {"4GB", 4e9, 64},
                                                   {"16GB", 16e9, 216},
                                                   {"32GB", 32e9, 512},
                                                   {"48GB", 48e9, 729}}};

}  // namespace tuisku
