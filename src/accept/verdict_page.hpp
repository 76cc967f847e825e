// An acceptance test's report as one HTML page, to read, print and sign.
#pragma once

#include "src/base/json.hpp"

namespace tuisku {

std::string verdict_page(const Json& report);

}  // namespace tuisku
