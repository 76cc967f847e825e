#include "src/deck/schema/json_schema.hpp"

#include <cmath>

#include "src/deck/schema/schema.hpp"

namespace tuisku {
namespace {

using Kind = Spec::Kind;

Json schema_of(const Spec& spec);

Json number_schema(const Spec& spec) {
  Json schema{{"type", spec.kind == Kind::integer ? "integer" : "number"}};
  if (std::isfinite(spec.least)) schema[spec.above_least ? "exclusiveMinimum" : "minimum"] = spec.least;
  if (std::isfinite(spec.most)) schema["maximum"] = spec.most;
  return schema;
}

Json record_schema(const Spec& spec) {
  Json schema{{"type", "object"}, {"additionalProperties", false}};
  for (const Spec& field : spec.parts) {
    Json& property = schema["properties"][field.key] = schema_of(field);
    if (!field.fallback.empty()) property["default"] = default_of(field);
    if (field.may_be_left_empty()) property["type"] = {property["type"], "null"};
    if (field.required) schema["required"].push_back(field.key);
  }
  for (const std::string& key : spec.choices) schema["oneOf"].push_back({{"required", Json::array({key})}});
  return schema;
}

Json schema_of(const Spec& spec) {
  switch (spec.kind) {
    case Kind::number:
    case Kind::integer: return number_schema(spec);
    case Kind::flag: return {{"type", "boolean"}};
    case Kind::text: return {{"type", "string"}};
    case Kind::name: return {{"type", "string"}, {"pattern", "^[^-=+@./][^/]*$"}};
    case Kind::choice: return {{"enum", spec.choices}};
    case Kind::record: return record_schema(spec);
    case Kind::named:
      return {{"type", "object"},
              {"propertyNames", schema_of({Kind::name})},
              {"additionalProperties", schema_of(spec.parts[0])}};
    case Kind::list: {
      Json schema{{"type", "array"}, {"items", schema_of(spec.parts[0])}, {"minItems", int(spec.least)}};
      if (std::isfinite(spec.most)) schema["maxItems"] = int(spec.most);
      return schema;
    }
    case Kind::either: break;
  }
  Json schema;
  for (const Spec& alternative : spec.parts) schema["anyOf"].push_back(schema_of(alternative));
  return schema;
}

}  // namespace

Json deck_json_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A Tuisku deck"}};
  schema.update(schema_of(deck_spec()));
  return schema;
}

}  // namespace tuisku
