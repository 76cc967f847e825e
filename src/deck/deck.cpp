#include "src/deck/deck.hpp"

#include "src/base/failure.hpp"
#include "src/deck/defaults.hpp"
#include "src/deck/identity.hpp"
#include "src/deck/read.hpp"
#include "src/deck/rules/rules.hpp"
#include "src/deck/schema/schema.hpp"
#include "src/deck/timing.hpp"

namespace tuisku {

Deck parse_deck(const std::filesystem::path& file, const std::string& text, const std::vector<std::string>& overrides,
                const std::string& output_directory, const FileReader& read_file, const Json& stored) {
  DeckErrors errors(file.string());
  Json deck = resolve(read_document(text, overrides, errors), deck_spec(), errors);
  if (!stored.is_null() && errors.empty()) take_stored_values(stored, errors, deck);
  fill_in_species(deck);
  apply_structure_rules(deck, errors);
  const FileReader refuse = [](const std::string&) -> std::string {
    throw Failure(Status::error, "cannot be given here");
  };
  const GasTables tables =
      errors.empty() ? load_cross_sections(deck, read_file ? read_file : refuse, errors) : GasTables();
  resolve_time(deck, tables, errors);
  apply_time_rules(deck, errors);
  errors.throw_if_any();

  deck.emplace("name", file.stem().string());
  deck["output"].emplace("directory", deck["name"].get<std::string>() + ".out");
  if (!output_directory.empty()) deck["output"]["directory"] = output_directory;
  fill_in_run(deck);
  return {read_settings(deck, tables), file, deck, errors};
}

}  // namespace tuisku
