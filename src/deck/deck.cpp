#include "src/deck/deck.hpp"

#include "src/base/failure.hpp"
#include "src/deck/data/devices.hpp"
#include "src/deck/defaults.hpp"
#include "src/deck/identity.hpp"
#include "src/deck/read.hpp"
#include "src/deck/rules/rules.hpp"
#include "src/deck/schema/schema.hpp"
#include "src/deck/timing.hpp"

namespace tuisku {

Deck parse_deck(const std::filesystem::path& file, const std::string& text, const std::vector<std::string>& overrides,
                const std::string& output_directory, const FileReader& read_file, const Json& stored,
                const FieldSurvey& survey) {
  DeckErrors errors(file.string());
  Json deck = resolve(read_document(text, overrides, errors), deck_spec(), errors);
  if (!stored.is_null() && errors.empty()) take_stored_values(stored, errors, deck);
  fill_in_species(deck);
  apply_structure_rules(deck, errors);
  const FileReader refuse = [](const std::string&) -> std::string {
    throw Failure(Status::error, "cannot be given here");
  };
  DeckData data;
  if (errors.empty())
    data = {load_cross_sections(deck, read_file ? read_file : refuse, errors), parse_profiles(deck, errors)};
  if (const Settings early = errors.empty() ? read_settings(deck, data) : Settings{}; early.magnets.any()) {
    if (survey)
      data.applied_field = std::make_shared<AppliedField>(survey({early, file, deck, errors}));
    else
      errors.add("magnetic_field", "cannot vary here");
  }
  resolve_time(deck, data, errors);
  apply_time_rules(deck, errors);
  errors.throw_if_any();

  deck.emplace("name", file.stem().string());
  deck["output"].emplace("directory", deck["name"].get<std::string>() + ".out");
  if (!output_directory.empty()) deck["output"]["directory"] = output_directory;
  fill_in_run(deck);
  return {read_settings(deck, data), file, deck, errors};
}

}  // namespace tuisku
