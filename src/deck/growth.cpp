#include "src/deck/growth.hpp"

#include "src/deck/read.hpp"
#include "src/deck/rules/rules.hpp"
#include "src/deck/schema/schema.hpp"

namespace tuisku {
namespace {

Json rounded(const Real3& x) { return {std::llround(x[0]), std::llround(x[1]), std::llround(x[2])}; }

double factor_of_check(const std::string& scales_with, const Scaling& by) {
  if (scales_with == "volume") return by.box[0] * by.box[1] * by.box[2];
  if (scales_with == "surface") return by.surface;
  return scales_with == "capacitance" ? by.capacitance : 1;
}

Json grown_value(const Json& section, const Spec& field, const Scaling& by) {
  const Json& value = section[field.key];
  const bool moves = by.scale != 1 || by.from != by.to;
  switch (field.in_growth) {
    case InGrowth::per_box: return rounded(by.box * value.get<Real3>());
    case InGrowth::box_size: return by.box * value.get<Real3>();
    case InGrowth::copies: return rounded(by.copies * value.get<Real3>());
    case InGrowth::position: return moves ? Json(by.to + by.scale * (value.get<Real3>() - by.from)) : value;
    case InGrowth::length: return by.scale * value.get<double>();
    case InGrowth::reference: return factor_of_check(section.value("scales_with", ""), by) * value.get<double>();
    case InGrowth::used_up: return 1;
    case InGrowth::same: break;
  }
  return value;
}

void grow_section(Json& section, const Spec& spec, const Scaling& by) {
  if (spec.kind != Spec::Kind::record) {
    for (Json& element : section) grow_section(element, spec.parts[0], by);
    return;
  }
  for (const Spec& field : spec.parts) {
    if (!section.contains(field.key)) continue;
    if (field.is_section)
      grow_section(section[field.key], keys_spec(field), by);
    else
      section[field.key] = grown_value(section, field, by);
  }
}

}  // namespace

GrownDeck grow(const Deck& deck, const Scaling& scaling) {
  Json values = deck.resolved, kept = Json::array();
  std::vector<std::string> left_out;
  for (const Json& check : values["checks"]) {
    if (check["measure"] == "mean" && !check.contains("scales_with") && scaling.box != Real3{1, 1, 1})
      left_out.push_back(check["name"]);
    else
      kept.push_back(check);
  }
  values["checks"] = kept;
  grow_section(values, deck_spec(), scaling);

  DeckErrors errors = deck.errors;
  apply_structure_rules(values, errors);
  apply_time_rules(values, errors);
  return {{read_settings(values, {deck.gas_tables}), deck.file, values, errors}, left_out};
}

}  // namespace tuisku
