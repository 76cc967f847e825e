// Kokkos' entry in the comparison of programming models: the production kernels.
#pragma once

#include <memory>

#include "kernels/models/port.hpp"

namespace tuisku::models {

std::unique_ptr<Port> open_kokkos_port();

}  // namespace tuisku::models
