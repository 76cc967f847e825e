#include "src/deck/identity.hpp"

#include <fmt/ranges.h>

#include "src/deck/read.hpp"
#include "src/deck/schema/schema.hpp"

namespace tuisku {
namespace {

/// Null if the key is absent and has no default. Of the flags without one, only `ambient` is on when it is left out.
Json value_or_default(const Json& section, const Spec& field) {
  if (section.contains(field.key)) return section[field.key];
  if (!field.fallback.empty()) return default_of(field);
  return field.kind == Spec::Kind::flag ? Json(field.key == "ambient") : Json();
}

void note_difference(const Json& now, const Json& stored, const std::string& key, DeckErrors& errors) {
  const auto text = [](const Json& value) { return value.is_null() ? "none" : value.dump(); };
  if (!Json::diff(now, stored).empty())
    errors.add(key, fmt::format("is {}, and the checkpoint has {}", text(now), text(stored)));
}

void compare_section(const Json& now, const Json& stored, const Spec& spec, const std::string& key,
                     DeckErrors& errors) {
  if (spec.kind == Spec::Kind::list) return;  // only the checks, which are not part of a run's state
  if (!now.is_object() || !stored.is_object()) return note_difference(now, stored, key, errors);
  if (spec.kind == Spec::Kind::named) {
    // Species and conductors are stored by number, so their order counts.
    if (keys_of(now) != keys_of(stored))
      return errors.add(key, fmt::format("has [{}], and the checkpoint has [{}]", fmt::join(keys_of(now), ", "),
                                         fmt::join(keys_of(stored), ", ")));
    for (auto entry = now.begin(), other = stored.begin(); entry != now.end(); ++entry, ++other)
      compare_section(*entry, *other, spec.parts[0], child_key(key, entry.key()), errors);
    return;
  }
  for (const Spec& field : spec.parts) {
    if (field.at_restart == AtRestart::free || field.at_restart == AtRestart::kept) continue;
    const Json value = value_or_default(now, field), earlier = value_or_default(stored, field);
    const std::string name = child_key(key, field.key);
    if (field.is_section)
      compare_section(value, earlier, keys_spec(field), name, errors);
    else if (field.at_restart == AtRestart::fixed || value.is_null() != earlier.is_null() ||
             value.is_structured() != earlier.is_structured() || (value == "far") != (earlier == "far"))
      note_difference(value, earlier, name, errors);
  }
}

void take_section(const Json& stored, const Spec& spec, const std::string& key, const DeckErrors& errors, Json& now) {
  if (!now.is_object() || !stored.is_object()) return;
  if (spec.kind == Spec::Kind::named) {
    for (const auto& [name, entry] : now.items())
      take_section(stored.value(name, Json()), spec.parts[0], child_key(key, name), errors, entry);
    return;
  }
  for (const Spec& field : spec.parts) {
    const std::string name = child_key(key, field.key);
    if (field.is_section) {
      if (now.contains(field.key))
        take_section(stored.value(field.key, Json()), keys_spec(field), name, errors, now[field.key]);
      continue;
    }
    // A checkpoint has its deck as it was grown, and its files of cross sections only by their signatures.
    if (field.in_growth != InGrowth::same || field.key == "collisions" || field.key == "sources") continue;
    const bool is_fixed = field.at_restart == AtRestart::fixed, is_left_out = !errors.is_given(name);
    if (is_fixed ? !is_left_out && now[field.key] != "auto" : !is_left_out || field.at_restart != AtRestart::kept)
      continue;
    if (stored.contains(field.key))
      now[field.key] = stored[field.key];
    else if (field.fallback.empty())
      now.erase(field.key);
  }
}

}  // namespace

Json identity_of(const Deck& deck, const std::vector<int>& groups, const std::vector<std::uint64_t>& file_checksums) {
  Json identity = deck.resolved;
  identity["walls"].clear();
  for (int wall = 0; wall < wall_count; ++wall) identity["walls"][wall_names[wall]] = wall_of(deck.resolved, wall);
  for (Json& species : identity["species"]) {  // the same whether these defaults are given or left out
    if (species.value("model", "") == "kinetic") species.erase("model");
    if (species.value("speedup", 0.0) == 1) species.erase("speedup");
  }
  auto checksum = file_checksums.begin();
  const auto name_file = [&](Json& body) {
    if (const std::uint64_t own = *checksum++; body.contains("stl"))
      body["stl"]["file"] = fmt::format("a file with the checksum {:016x}", own);
  };
  std::size_t c = 0;
  for (Json& conductor : identity["conductors"]) {
    const ConductorSettings& settings = deck.conductors[c];
    const int group = groups[c++];
    const char* kind = settings.impedance ? "behind a circuit" : "floating";
    conductor["potential"] = (group < 0 ? "given" : fmt::format("{}, in group {}", kind, group + 1)) +
                             (settings.metered ? ", with its circuit's current in the history" : "");
    name_file(conductor);
  }
  for (const DielectricSettings& dielectric : deck.dielectrics) name_file(identity["dielectrics"][dielectric.name]);
  for (std::size_t n = 0; identity.contains("sources") && n < identity["sources"].size(); ++n) {
    Json& source = identity["sources"][n];
    for (const char* key : {"current", "temperature", "energy", "rate"}) source.erase(key);
    if (source.contains("within")) name_file(source["within"]);
  }
  std::size_t map = 0;
  for (Json& part : identity["magnetic_field"])
    if (part.contains("file"))
      part["file"] = fmt::format("a field with the checksum {:016x}", deck.applied_field->maps[map++].checksum);
  auto tables = deck.gas_tables.begin();
  for (std::size_t n = 0; identity.contains("collisions") && n < identity["collisions"].size(); ++n) {
    Json& entry = identity["collisions"][n];
    if (!entry.contains("gas")) continue;
    const CrossSections& own = **tables++;
    if (entry.contains("file")) entry["file"] = fmt::format("tables with the signature {:.12g}", own.signature);
  }
  return Json::parse(compact_json(identity));  // as it will read back
}

Json upgraded_identity(Json stored) {
  if (stored.contains("allow")) return stored;
  stored["allow"] = "all";
  stored["time"].emplace("charging_speedup", 1.0);
  for (std::size_t n = 0; stored.contains("collisions") && n < stored["collisions"].size(); ++n)
    if (Json& entry = stored["collisions"][n]; entry.value("gas", "") == "Ar" && !entry.contains("file") &&
                                               stored["species"][entry["species"].get<std::string>()]["charge"] > 0)
      entry["database"] = edupic;
  return stored;
}

void take_stored_values(const Json& stored, const DeckErrors& errors, Json& deck) {
  take_section(stored, deck_spec(), "", errors, deck);
  const Json entries = stored.value("collisions", Json::array());
  if (entries.empty() || entries.size() != deck.value("collisions", Json::array()).size()) return;
  for (std::size_t n = 0; n < entries.size(); ++n) {
    Json entry = entries[n];
    entry.erase("file");
    Json& now = deck["collisions"][n];
    if (entry.contains("gas") == now.contains("gas")) now.insert(entry.begin(), entry.end());
  }
}

std::vector<std::string> differing_keys(const Json& one, const Json& other) {
  std::vector<std::string> keys;
  for (const Json& change : Json::diff(one, other)) {
    std::string key = change["path"].get<std::string>().substr(1);
    std::replace(key.begin(), key.end(), '/', '.');  // no name has one
    keys.push_back(key.substr(0, key.rfind(".-")));
  }
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

void compare_identities(const Json& now, const Json& stored, DeckErrors& errors) {
  compare_section(now, stored, deck_spec(), "", errors);
}

}  // namespace tuisku
