// A reason to doubt a run's answer.
#pragma once

#include <string>
#include <vector>

namespace tuisku {

struct Warning {
  std::string name;  ///< of its kind, which scripts may rely on
  double value, limit;
  std::string message;  ///< says what to change
};

using Warnings = std::vector<Warning>;

}  // namespace tuisku
