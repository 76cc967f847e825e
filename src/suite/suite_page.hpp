// The suite's report as one HTML page, with the throughput against the size.
#pragma once

#include "src/base/json.hpp"

namespace tuisku {

std::string suite_page(const Json& report);

}  // namespace tuisku
