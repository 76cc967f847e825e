#include "src/deck/schema.hpp"

#include "src/deck/run_rules.hpp"

namespace tuisku {
namespace {

using Kind = Spec::Kind;

Spec number(double least = -Spec::unbounded, double most = Spec::unbounded) {
  return {Kind::number, {}, {}, least, most};
}
Spec positive() { return {Kind::number, {}, {}, 0, Spec::unbounded, true}; }
Spec integer(double least, double most = 1e9) { return {Kind::integer, {}, {}, least, most}; }
Spec flag() { return {Kind::flag}; }
Spec text() { return {Kind::text}; }
Spec choice(std::vector<std::string> choices) { return {Kind::choice, {}, std::move(choices)}; }
Spec list(const Spec& element, double least, double most = Spec::unbounded) {
  return {Kind::list, {element}, {}, least, most};
}
Spec triple(const Spec& element) { return list(element, 3, 3); }
Spec record(std::vector<Spec> fields, std::vector<std::string> one_of = {}) {
  return {Kind::record, std::move(fields), std::move(one_of)};
}
Spec named(const Spec& element) { return {Kind::named, {element}}; }
Spec either(std::vector<Spec> alternatives) { return {Kind::either, std::move(alternatives)}; }

Spec optional(const std::string& key, Spec spec, const std::string& fallback = "") {
  spec.key = key;
  spec.fallback = fallback;
  return spec;
}
Spec required(const std::string& key, Spec spec) {
  spec.required = true;
  return optional(key, std::move(spec));
}

Spec vector() { return triple(number()); }

Spec walls() {
  const Spec wall =
      either({choice({"periodic"}), record({optional("potential", number()),
                                            optional("particles", choice({"absorb", "reflect", "open"}), "absorb")})});
  std::vector<Spec> fields;
  for (const std::string axis : {"x", "y", "z"})
    for (const char* side : {"", "_low", "_high"}) fields.push_back(optional(axis + side, wall));
  return record(fields);
}

Spec species() {
  return record({
      required("charge", number()),
      required("mass", positive()),
      required("density", number(0)),
      required("temperature", either({number(0), triple(number(0))})),
      optional("drift", vector(), "[0, 0, 0]"),
      required("particles_per_cell", integer(1, 1e7)),
      optional("loading", choice({"random", "quiet"}), "random"),
      optional("same_places_as", text()),
      optional("fill", flag(), "true"),
      optional("perturbation",
               record({required("amplitude", number(-1, 1)), required("mode", triple(integer(-1e6, 1e6)))})),
  });
}

Spec conductor() {
  const Spec table = list(list(number(), 2, 2), 1);
  return record({
      optional("sphere", record({required("center", vector()), required("radius", positive())})),
      optional("box", record({required("low", vector()), required("high", vector())})),
      optional("cylinder",
               record({required("from", vector()), required("to", vector()), required("radius", positive())})),
      optional("disc",
               record({required("center", vector()), required("normal", vector()), required("radius", positive())})),
      optional("stl", record({required("file", text()), optional("scale", positive(), "1"),
                              optional("offset", vector(), "[0, 0, 0]")})),
      required("potential",
               either({number(), choice({"floating"}), table,
                       record({required("relative_to", text()), optional("bias", either({number(), table}), "0")})})),
      optional("fill_inside", flag(), "false"),
  });
}

Spec check() {
  return record({
      required("name", text()),
      required("measure", choice({"growth_rate", "peak_growth_rate", "frequency", "mean", "drift"})),
      required("of", text()),
      optional("from", number(0)),
      optional("to", number(0)),
      optional("expected", number(), "0"),
      required("tolerance", positive()),
      optional("scales_with", choice({"nothing", "volume", "surface", "capacitance"})),
      optional("source", text(), "''"),
  });
}

}  // namespace

const Spec& deck_spec() {
  static const Spec deck = record({
      optional("name", {Kind::name}),
      optional("benchmark", choice(benchmark_deck_names())),
      optional("units", choice({"si", "normalized"}), "si"),
      optional("reference",
               record({optional("density", positive(), "1.0e+18"), optional("temperature", positive(), "1")}), "{}"),
      optional("seed", integer(0, 9e15), "1"),
      optional("scheme", choice({"implicit", "explicit"}), "implicit"),
      required("grid", record({required("cells", triple(integer(1, 1e6))), required("size", triple(positive())),
                               optional("origin", vector(), "[0, 0, 0]")})),
      optional("walls", walls(), "{}"),
      required("time", record({required("dt", either({positive(), choice({"auto"})})),
                               optional("steps", integer(0, most_steps)), optional("duration", number(0)),
                               optional("average_from", integer(0))},
                              {"steps", "duration"})),
      optional("magnetic_field", vector(), "[0, 0, 0]"),
      optional("electric_field", vector(), "[0, 0, 0]"),
      optional("background", choice({"none", "neutralizing"}), "none"),
      optional("species", named(species()), "{}"),
      optional("conductors", named(conductor()), "{}"),
      optional("array", triple(integer(1, 1e6)), "[1, 1, 1]"),
      optional("growth",
               record({optional("factor", integer(1, 1e6), "1"),
                       optional("conductors", choice({"enlarge", "repeat"}), "enlarge")}),
               "{}"),
      optional("solver",
               record({optional("tolerance", positive(), "1.0e-8"), optional("max_iterations", integer(1), "200"),
                       optional("gauss_every", integer(0), "20"),
                       optional("symv_precision", choice({"single", "double"}), "single"),
                       optional("reproducible", flag(), "false"),
                       optional("surface_fit", choice({"auto", "charge", "potential"}), "auto")}),
               "{}"),
      optional("checks", list(check(), 0), "[]"),
      optional("output",
               record({optional("directory", text()), optional("history_every", integer(1), "1"),
                       optional("fields_every", integer(0), "0"), optional("particles_every", integer(0), "0"),
                       optional("particle_stride", integer(1), "1"), optional("checkpoint_every", integer(0), "0"),
                       optional("collective", flag(), "true"), optional("moments", flag())}),
               "{}"),
      optional("parallel",
               record({optional("ranks", either({choice({"auto"}), triple(integer(1, 1e6))}), "auto"),
                       optional("shares", choice({"equal", "weighted"}), "equal"),
                       optional("gpu_aware_mpi", either({choice({"auto"}), flag()}), "auto")}),
               "{}"),
  });
  return deck;
}

}  // namespace tuisku
