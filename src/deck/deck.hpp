// A checked deck.
#pragma once

#include "src/deck/data/collisions.hpp"

namespace tuisku {

struct Deck : Settings {
  std::filesystem::path file;
  Json resolved;      ///< the same settings by their keys, with every default filled in, as the report gives them
  DeckErrors errors;  ///< knows each key's line, for faults that show only in set-up
};

/// Completes the magnetic field of a deck that has no step yet.
using FieldSurvey = std::function<AppliedField(const Deck&)>;

/// Each override is KEY=VALUE. An output directory, if given, replaces the deck's. Without a reader, the deck may name
/// no file of cross sections, and without a survey no magnet. `stored` is the deck of a checkpoint to go on from.
/// Throws a Failure that lists every error.
Deck parse_deck(const std::filesystem::path& file, const std::string& text, const std::vector<std::string>& overrides,
                const std::string& output_directory = "", const FileReader& read_file = {}, const Json& stored = {},
                const FieldSurvey& survey = {});

}  // namespace tuisku
