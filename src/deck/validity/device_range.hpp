// Where varying magnetic fields, dielectrics and sources stop being right.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/validity/scales.hpp"

namespace tuisku {

void add_device_limits(const Settings& deck, std::vector<StepLimit>& limits);
void warn_of_devices(const Settings& deck, Warnings& warnings);

/// From the lowest potential that the deck gives a wall or a conductor to the highest.
double span_of_potentials(const Settings& deck);

}  // namespace tuisku
