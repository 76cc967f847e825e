#include "src/deck/rules/rule_set.hpp"

#include <fmt/ranges.h>

namespace tuisku {

void RuleSet::waveform(const std::string& key, const Json& value) {
  if (!value.is_structured() || value.contains("amplitude")) return;
  if (is_plain_waveform(value)) {
    require_rising(key, value, "times");
  } else if (value.is_array()) {
    for (const Json& term : value) waveform(key, term);
  } else if (value.contains("table")) {
    if (require_rising(key, value["table"], "times") && value.value("repeat", false) && value["table"].size() < 2)
      errors_.add(key, "a table that repeats needs two rows or more; its period is from the first to the last");
  } else if (value.contains("repeat") || (value.empty() && !already_wrong_)) {
    errors_.add(key, value.empty() ? "is empty; give a number, a 'sine' or a 'table'" : "has 'repeat', and no 'table'");
  }
}

void RuleSet::shape(const std::string& key, const Json& body, const std::vector<std::string>& kinds) {
  const auto given = [&](const std::string& shape) { return body.contains(shape); };
  if (body.is_object() && std::count_if(kinds.begin(), kinds.end(), given) != 1)
    errors_.add(key, fmt::format("needs exactly one shape: {}", fmt::join(kinds, ", ")));
  const auto vector = [&](const char* shape, const char* field) { return body[shape].at(field).get<Real3>(); };
  if (given("box")) {
    const Real3 size = vector("box", "high") - vector("box", "low");
    if (*std::min_element(size.begin(), size.end()) < 0)
      errors_.add(key + ".box.high", "lies below 'low' on some axis");
  }
  if (given("cylinder") && vector("cylinder", "from") == vector("cylinder", "to"))
    errors_.add(key + ".cylinder.to", "is the same point as 'from'; for a flat conductor use 'disc'");
  if (given("wire") && vector("wire", "from") == vector("wire", "to"))
    errors_.add(key + ".wire.to", "is the same point as 'from'");
  if (given("disc") && vector("disc", "normal") == Real3{}) errors_.add(key + ".disc.normal", "is zero");
}

const Json* RuleSet::weighted_species(const std::string& key, const std::string& name) {
  const Json* species = kinetic_species(key, name);
  if (species != nullptr && species->at("density") == 0)
    errors_.add(key, "has the density 0, and so no weight; give it one, with 'ambient: false'");
  return species;
}

}  // namespace tuisku
