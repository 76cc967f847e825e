// The search for one kernel's fastest parameters.
#pragma once

#include "src/bench/bench.hpp"
#include "src/tune/subjects.hpp"

namespace tuisku {

/// Varies one knob at a time, checks each candidate's answer into the report, and logs the result. Before each race it
/// asks `has_time`, and keeps the defaults if that says no. Collective, and all ranks get the same result.
KernelParameters search(Bench& bench, const Subject& subject, const std::function<bool()>& has_time);

}  // namespace tuisku
