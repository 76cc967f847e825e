// The file in which `tuisku tune` stores kernels' parameters for later runs.
#pragma once

#include <filesystem>

#include "kernels/tuning.hpp"
#include "src/base/json.hpp"
#include "src/comm/communicator.hpp"

namespace tuisku {

/// $TUISKU_SHAPES, or tuisku/shapes.json in the user's cache. Empty for none.
std::filesystem::path parameter_file();

/// Has the kernels use the file's parameters for this device and thread count. Throws a Failure if it is there and
/// cannot be read. Collective.
void load_parameters(const Communicator& comm);

/// Replaces the file's entries for those kernels and sizes on the root's device, and keeps all others, also those
/// that another job stores meanwhile. Throws a Failure if it cannot. Collective.
void store_parameters(const Communicator& comm, const std::vector<StoredParameters>& choices);

/// The report's `shapes`: the parameters that this rank has run.
Json parameters_report();

}  // namespace tuisku
