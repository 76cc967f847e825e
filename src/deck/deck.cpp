#include "src/deck/deck.hpp"

#include "src/base/failure.hpp"
#include "src/deck/read.hpp"
#include "src/deck/rules.hpp"
#include "src/deck/timing.hpp"
#include "src/deck/tolerance.hpp"

namespace tuisku {

Deck parse_deck(const std::filesystem::path& file, const std::string& text, const std::vector<std::string>& overrides,
                const std::string& output_directory, const FileReader& read_file) {
  DeckErrors errors(file.string());
  Json deck = resolve(read_document(text, overrides, errors), deck_spec(), errors);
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
  const Settings given = read_settings(deck);
  deck["time"].emplace("average_from", default_average_from(given));
  Json solver{{"tolerance", deck.contains("benchmark") ? tight_tolerance : default_tolerance(given)}};
  solver.update(deck["solver"]);  // in the schema's order
  deck["solver"] = solver;
  return {read_settings(deck, tables), file, deck, errors};
}

}  // namespace tuisku
