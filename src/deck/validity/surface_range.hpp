// The range in which emission and drives are right. docs/validation.md has the runs behind it.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/validity/scales.hpp"

namespace tuisku {

void add_surface_limits(const Settings& deck, std::vector<StepLimit>& limits);
void warn_of_surfaces(const Settings& deck, Warnings& warnings);

}  // namespace tuisku
