#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "src/deck/schema/schema.hpp"

namespace tuisku {
namespace {

using Form = Item::Form;
using Kind = Spec::Kind;

/// Lower case, and with -ise spelt -ize.
std::string folded(std::string word) {
  for (char& letter : word) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  if (const std::size_t at = word.find("alis"); at != std::string::npos) word[at + 3] = 'z';
  return word;
}

/// Decimal whatever its leading zeros, with Fortran's d for e allowed.
std::optional<double> to_number(const std::string& text) {
  std::string digits = folded(text.substr(text.rfind('+', 0) == 0 ? 1 : 0));
  std::replace(digits.begin(), digits.end(), 'd', 'e');
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// Names become file names, CSV headers and HDF5 paths.
bool is_name(const std::string& text) {
  const auto forbidden = [](unsigned char c) { return c < ' ' || c == '/'; };
  return !text.empty() && text.size() <= 200 && text.find_first_of("=+-@.") != 0 &&
         std::none_of(text.begin(), text.end(), forbidden);
}

/// "a, b or c"
std::string any_of(std::vector<std::string> words) {
  words.erase(std::unique(words.begin(), words.end()), words.end());
  if (words.size() == 1) return words[0];
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

/// Only its outermost form. What lies within has messages of its own.
std::string describe(const Spec& spec) {
  if (!spec.noun.empty()) return spec.noun;
  std::vector<std::string> words;
  switch (spec.kind) {
    case Kind::number:
      if (spec.most < Spec::unbounded) return fmt::format("a number from {:g} to {:g}", spec.least, spec.most);
      if (spec.least == -Spec::unbounded) return "a number";
      return fmt::format(spec.above_least ? "a number above {:g}" : "a number from {:g} up", spec.least);
    case Kind::integer: return fmt::format("a whole number from {:g} to {:g}", spec.least, spec.most);
    case Kind::flag: return "true or false";
    case Kind::text: return "text";
    case Kind::name: return "a name of up to 200 bytes, without '/', that does not start with one of = + - @ .";
    case Kind::list:
      if (spec.least == spec.most) return fmt::format("a list of {:g}", spec.least);
      if (spec.most < Spec::unbounded) return fmt::format("a list of {:g} to {:g}", spec.least, spec.most);
      return spec.least > 0 ? fmt::format("a list of {:g} or more", spec.least) : "a list";
    case Kind::named: return "a map from names to settings";
    case Kind::record: return fmt::format("a map such as {{{}: ...}}", spec.parts[0].key);
    case Kind::choice:
      for (const std::string& word : spec.choices) words.push_back("'" + word + "'");
      break;
    case Kind::either:
      for (const Spec& alternative : spec.parts) words.push_back(describe(alternative));
  }
  return any_of(words);
}

std::string describe(const Item& item) {
  if (item.form == Form::scalar) return fmt::format("'{:.80}'", item.text);
  if (item.form == Form::list) return fmt::format("a list of {}", item.items.size());
  return item.form == Form::map ? "a map" : "nothing";
}

std::string complaint(const Item& item, const Spec& spec) {
  constexpr std::size_t most_listed = 4;
  const Spec& first = spec.kind == Kind::either ? spec.parts[0] : spec;
  if (item.form == Form::scalar && first.kind == Kind::choice && first.choices.size() > most_listed)
    return fmt::format("{} is unknown; the nearest valid word is '{}'", describe(item),
                       nearest(item.text.substr(0, 200), first.choices));
  return fmt::format("expected {}, not {}", describe(spec), describe(item));
}

/// Null where the text does not fit.
Json scalar_value(const std::string& text, const Spec& spec) {
  const std::string word = folded(text);
  const auto among = [&](const std::vector<std::string>& words) {
    return std::count(words.begin(), words.end(), word) > 0;
  };
  if (spec.kind == Kind::text || (spec.kind == Kind::name && is_name(text))) return text;
  if (spec.kind == Kind::choice && among(spec.choices)) return word;
  if (spec.kind == Kind::flag && among({"true", "yes", "on", "false", "no", "off"}))
    return among({"true", "yes", "on"});
  const std::optional<double> x = to_number(text);
  if (!x || *x < spec.least || *x > spec.most || (spec.above_least && *x == spec.least)) return nullptr;
  if (spec.kind == Kind::integer && *x == std::floor(*x)) return std::int64_t(*x);
  return spec.kind == Kind::number ? Json(*x) : nullptr;
}

bool fits(const Item& item, const Spec& spec) {
  const auto size = double(item.items.size());
  if (spec.kind == Kind::record || spec.kind == Kind::named) return item.form == Form::map;
  if (spec.kind == Kind::list) return item.form == Form::list && size >= spec.least && size <= spec.most;
  return item.form == Form::scalar && !scalar_value(item.text, spec).is_null();
}

/// Tells apart alternatives that all fit: maps by their keys, and lists by their first element.
bool suits(const Item& item, const Spec& spec) {
  const auto any_part = [&](auto test) { return std::any_of(spec.parts.begin(), spec.parts.end(), test); };
  if (spec.kind == Kind::either) return any_part([&](const Spec& alternative) { return suits(item, alternative); });
  if (!fits(item, spec)) return false;
  if (spec.kind == Kind::record) return any_part([&](const Spec& field) { return item.find(field.key) != nullptr; });
  return spec.kind != Kind::list || item.items.empty() || suits(item.items[0], spec.parts[0]);
}

/// Tells apart maps that share some keys.
bool has_every_key(const Item& item, const Spec& spec) {
  const auto is_known = [&](const Item& child) {
    return std::any_of(spec.parts.begin(), spec.parts.end(), [&](const Spec& field) { return field.key == child.key; });
  };
  return spec.kind == Kind::record && suits(item, spec) && std::all_of(item.items.begin(), item.items.end(), is_known);
}

/// Of maps that have mistakes, the one that has most of the keys.
bool has_most_keys(const Item& item, const Spec& spec) {
  const auto is_given = [&](const Spec& field) { return item.find(field.key) != nullptr; };
  return spec.kind == Kind::record && item.form == Form::map &&
         2 * std::size_t(std::count_if(spec.parts.begin(), spec.parts.end(), is_given)) > item.items.size();
}

Json resolve_at(const Item& item, const Spec& spec, const std::string& key, DeckErrors& errors);

Json resolve_record(const Item& map, const Spec& spec, const std::string& key, DeckErrors& errors) {
  std::vector<std::string> known, misspelt;
  for (const Spec& field : spec.parts) known.push_back(field.key);
  for (const Item& child : map.items) {
    if (std::count(known.begin(), known.end(), child.key) > 0) continue;
    misspelt.push_back(nearest(child.key.substr(0, 200), known));
    const bool lacks_space = child.key.find(':') != std::string::npos;
    errors.add(child.line, child_key(key, child.key),
               fmt::format("unknown key; the nearest valid key is '{}'{}", misspelt.back(),
                           lacks_space ? ", and a colon needs a space after it" : ""));
  }
  Json values = Json::object();
  for (const Spec& field : spec.parts) {
    const std::string name = child_key(key, field.key);
    const Item* given = map.find(field.key);
    const bool left_empty =
        given != nullptr && given->form != Form::scalar && given->items.empty() && field.may_be_left_empty();
    if (given != nullptr && !left_empty) {
      values[field.key] = resolve_at(*given, field, name, errors);
    } else if (std::count(misspelt.begin(), misspelt.end(), field.key) > 0) {
      values[field.key] = nullptr;
    } else if (!field.fallback.empty()) {
      values[field.key] = default_of(field);
    } else if (field.required) {
      errors.add(map.line, name, "missing; expected " + describe(field));
      values[field.key] = nullptr;
    }
  }
  return values;
}

Json resolve_at(const Item& item, const Spec& spec, const std::string& key, DeckErrors& errors) {
  errors.note_line(key, item.line);
  if (spec.kind == Kind::either) {
    for (const auto test : {has_every_key, has_most_keys, suits, fits})
      for (const Spec& alternative : spec.parts)
        if (test(item, alternative)) return resolve_at(item, alternative, key, errors);
  } else if (fits(item, spec)) {
    if (item.form == Form::scalar) return scalar_value(item.text, spec);
    if (spec.kind == Kind::record) return resolve_record(item, spec, key, errors);
    Json values = spec.kind == Kind::list ? Json::array() : Json::object();
    for (const Item& child : item.items) {
      const std::string name = child_key(key, spec.kind == Kind::list ? std::to_string(values.size()) : child.key);
      if (spec.kind == Kind::named && !is_name(child.key))
        errors.add(child.line, name, "expected " + describe(Spec{Kind::name}));
      Json value = resolve_at(child, spec.parts[0], name, errors);
      if (spec.kind == Kind::list)
        values.push_back(std::move(value));
      else  // The document has no key twice, and `[]` would search all the keys before.
        values.get_ref<Json::object_t&>().emplace_back(child.key, std::move(value));
    }
    return values;
  }
  errors.add(item.line, key, complaint(item, spec));
  return nullptr;
}

}  // namespace

Json default_of(const Spec& field) {
  DeckErrors none("");
  return resolve(read_document(field.fallback, {}, none), field, none);
}

Json resolve(const Item& document, const Spec& spec, DeckErrors& errors) {
  return resolve_at(document, spec, "", errors);
}

}  // namespace tuisku
