#include "src/deck/schema/schema.hpp"

#include "src/base/warning.hpp"
#include "src/deck/rules/run_rules.hpp"
#include "src/deck/settings.hpp"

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
Spec either(std::vector<Spec> alternatives) { return {Kind::either, std::move(alternatives)}; }
Spec called(const std::string& noun, Spec spec) {
  spec.noun = noun;
  return spec;
}
Spec vector() { return triple(number()); }
Spec speedup() { return either({number(1, 1e12), choice({"auto"})}); }

/// A type of its own, so that only a section can go into the table without rules for restarts and growth.
struct Section {
  Spec spec;
};
Section section(std::vector<Spec> fields, std::vector<std::string> one_of = {}) {
  return {record(std::move(fields), std::move(one_of))};
}
Section named(const Section& element) { return {{Kind::named, {element.spec}}}; }
Section list_of(const Section& element) { return {list(element.spec, 0)}; }

constexpr AtRestart fixed = AtRestart::fixed, kept = AtRestart::kept, may_change = AtRestart::free;
constexpr InGrowth same = InGrowth::same, position = InGrowth::position, length = InGrowth::length;

Spec optional(const std::string& key, Spec spec, const std::string& fallback, AtRestart at_restart,
              InGrowth in_growth) {
  spec.key = key;
  spec.fallback = fallback;
  spec.at_restart = at_restart;
  spec.in_growth = in_growth;
  return spec;
}
Spec required(const std::string& key, Spec spec, AtRestart at_restart, InGrowth in_growth) {
  spec.required = true;
  return optional(key, std::move(spec), "", at_restart, in_growth);
}
Spec optional(const std::string& key, Section section, const std::string& fallback = "") {
  section.spec.is_section = true;
  return optional(key, std::move(section.spec), fallback, fixed, same);
}
Spec required(const std::string& key, Section section) {
  section.spec.required = true;
  return optional(key, std::move(section));
}

Spec table(const Spec& value = number()) {
  return called("a table of pairs", list(called("a pair of numbers", list(value, 2, 2)), 1));
}

/// The forms of a potential, and then any others.
Spec waveform(const std::vector<Spec>& others = {}) {
  const Spec sine = record({
      required("amplitude", number(), may_change, same),
      required("frequency", positive(), may_change, same),
      optional("phase", number(), "0", may_change, same),
      optional("offset", number(), "0", may_change, same),
  });
  const Spec term = record({
      optional("sine", either({sine, list(sine, 1)}), "", may_change, same),
      optional("table", table(), "", may_change, same),
      optional("repeat", flag(), "", may_change, same),
  });
  const std::string noun = "a waveform";
  Spec forms =
      either({number(), called(noun, table()), called(noun, term), called(noun, list(either({term, sine}), 1))});
  forms.parts.insert(forms.parts.end(), others.begin(), others.end());
  return forms;
}

Section grid() {
  return section({
      required("cells", triple(integer(1, most_cells)), fixed, InGrowth::per_box),
      required("size", triple(positive()), fixed, InGrowth::box_size),
      optional("origin", vector(), "[0, 0, 0]", fixed, same),
  });
}

Section walls() {
  const Section wall = section({
      optional("potential", waveform({choice({"far"})}), "", AtRestart::value_free, same),
      optional("particles", choice({"absorb", "reflect", "open"}), "absorb", fixed, same),
      optional("material", text(), "", fixed, same),
  });
  std::vector<Spec> fields;
  for (const std::string axis : {"x", "y", "z"})
    for (const char* side : {"", "_low", "_high"})
      fields.push_back(optional(axis + side, Section{either({choice({"periodic"}), wall.spec})}));
  return section(fields);
}

Section timing() {
  return section(
      {
          optional("dt", either({positive(), choice({"auto"})}), "auto", fixed, same),
          optional("steps", integer(0, most_steps), "", may_change, same),
          optional("duration", number(0), "", may_change, same),
          optional("average_from", integer(0), "", may_change, same),
          optional("charging_speedup", speedup(), "", kept, same),
          optional("settle_to", number(1e-6, 0.5), "", may_change, same),
          optional("settle_on", list(text(), 1), "", may_change, same),
      },
      {"steps", "duration"});
}

Section species() {
  const Section perturbation = section({
      required("amplitude", number(-1, 1), fixed, same),
      required("mode", triple(integer(-1e6, 1e6)), fixed, InGrowth::per_box),
  });
  return section({
      required("charge", number(), fixed, same),
      required("mass", positive(), fixed, same),
      required("density", number(0), fixed, same),
      optional("temperature", either({number(0), triple(number(0))}), "", fixed, same),  // an ambient species needs it
      optional("kappa", Spec{Kind::number, {}, {}, 1.5, 1e6, true}, "", fixed, same),
      optional("drift", vector(), "[0, 0, 0]", fixed, same),
      optional("particles_per_cell", either({integer(1, 1e7), choice({"auto"})}), "", fixed, same),
      optional("model", choice({"kinetic", "boltzmann"}), "", fixed, same),
      optional("speedup", speedup(), "", fixed, same),
      optional("ambient", flag(), "", fixed, same),
      optional("loading", choice({"even", "random", "quiet"}), "", fixed, same),
      optional("same_places_as", text(), "", fixed, same),
      optional("fill", flag(), "true", fixed, same),
      optional("perturbation", perturbation),
      optional("profile", text(), "", fixed, same),
  });
}

/// The shapes that have an inside, and then other keys. A restart compares a file by its contents.
Section with_shape(const std::vector<Spec>& others, bool with_thin_ones = false) {
  const auto point = [](const char* key) { return required(key, vector(), fixed, position); };
  const Spec radius = required("radius", positive(), fixed, length);
  const Section stl = section({
      required("file", text(), fixed, same),
      optional("scale", positive(), "1", fixed, length),
      optional("offset", vector(), "[0, 0, 0]", fixed, position),
  });
  std::vector<Spec> fields{optional("sphere", section({point("center"), radius})),
                           optional("box", section({point("low"), point("high")})),
                           optional("cylinder", section({point("from"), point("to"), radius}))};
  if (with_thin_ones) {
    fields.push_back(optional("wire", section({point("from"), point("to"), radius})));
    fields.push_back(optional("disc", section({point("center"), required("normal", vector(), fixed, same), radius})));
  }
  fields.push_back(optional("stl", stl));
  fields.insert(fields.end(), others.begin(), others.end());
  return section(fields);
}

/// A restart compares a potential by whether it floats: see identity.hpp.
Section conductor() {
  const Spec initial = optional("initial", number(), "", may_change, same);
  const Spec floating = record({required("floating", flag(), fixed, same), initial});
  const Spec relative = record({
      required("relative_to", text(), fixed, same),
      optional("bias", waveform(), "0", may_change, same),
  });
  const Spec circuit = record({
      optional("source", waveform(), "0", may_change, same),
      optional("capacitance", positive(), "", may_change, same),
      optional("resistance", number(0), "", may_change, same),
      initial,
  });
  const Section coating = section({
      required("thickness", positive(), fixed, same),
      required("permittivity", number(1), fixed, same),
      optional("conductivity", number(0), "0", kept, same),
  });
  const Spec potential = waveform(
      {choice({"floating"}), called("a bias", relative), called("a circuit", circuit), called("a circuit", floating)});
  return with_shape(
      {required("potential", potential, fixed, same), optional("fill_inside", flag(), "false", fixed, same),
       optional("material", text(), "", fixed, same), optional("coating", coating)},
      true);
}

Section dielectric() {
  return with_shape({required("permittivity", number(1, 1e4), fixed, same),
                     optional("conductivity", number(0), "0", kept, same),
                     optional("material", text(), "", fixed, same)});
}

/// A restart may change how strong a source is, and how hot.
Spec sources() {
  const auto key = [](const char* name, Spec spec) { return required(name, std::move(spec), fixed, same); };
  const Spec on_surface =
      record({key("species", text()), key("from", text()), key("current", waveform()),
              optional("temperature", number(0), "0", fixed, same), optional("energy", number(0), "0", fixed, same)});
  const Spec in_volume = record({key("species", either({text(), list(text(), 1, 100)})),
                                 required("within", with_shape({})), key("rate", waveform())});
  return list(either({on_surface, in_volume}), 0, 100);
}

/// A restart compares a file by its values.
Spec magnetic_field() {
  const auto key = [](const char* name, Spec spec) { return required(name, std::move(spec), fixed, same); };
  const Spec dipole = record({key("center", vector()), key("moment", vector())});
  const Spec coil =
      record({key("center", vector()), key("axis", vector()), key("radius", positive()), key("current", number())});
  const Spec file = record({key("file", text()), optional("record", text(), "B", fixed, same)});
  const Spec part = either({vector(), record({key("dipole", dipole)}), record({key("coil", coil)}), file});
  return either({vector(), called("a list of fields", list(part, 1, 1000))});
}

Section material() {
  const auto key = [](const char* name, Spec spec) { return required(name, std::move(spec), fixed, same); };
  const auto rules = [&](std::vector<Spec> curves, const Spec& energy) {
    curves.insert(curves.begin(), {number(0, 1000), table(number(0)), choice(built_in_materials)});
    return list(record({key("from", text()), key("species", text()), key("yield", either(curves)),
                        optional("by_angle", table(number(0)), "", fixed, same), energy}),
                0, 100);
  };
  const Spec temperature = optional("temperature", number(0), "2", fixed, same);
  const Spec of_electrons = record({key("peak", positive()), key("at", positive()),
                                    optional("range", list(number(0), 4, 4), "[154, 0.8, 220, 1.76]", fixed, same)});
  const Spec of_ions = record({key("at_1_kev", positive()), key("peak_at", positive())});
  const Spec of_element = record({key("atomic_number", number(1, 100))});
  const Section photo =
      section({key("species", text()), required("current", number(0), may_change, same), temperature});
  return section({
      optional("photo", photo),
      optional("secondary", rules({of_electrons, of_ions}, temperature), "", fixed, same),
      optional("backscatter", rules({of_element}, optional("energy_share", number(0.001, 1), "0.667", fixed, same)), "",
               fixed, same),
  });
}

Section gas() {
  return section({
      required("mass", positive(), fixed, same),
      required("density", number(0), may_change, same),
      required("temperature", number(0), may_change, same),
  });
}

/// A restart compares a file by its tables.
Spec collisions() {
  const auto name = [](const char* key) { return optional(key, text(), "", fixed, same); };
  const Spec process = choice({"elastic", "excitation", "ionization", "attachment", "isotropic", "backward"});
  const Spec with_gas = record({
      required("species", text(), fixed, same),
      required("gas", text(), fixed, same),
      name("file"),
      name("database"),
      name("projectile"),
      optional("processes", list(process, 1, 6), "", fixed, same),
      name("ions"),
      name("negative_ions"),
      name("electrons"),
      optional("sharing", either({positive(), choice({"equal"})}), "", fixed, same),
  });
  const Spec coulomb = record({
      required("coulomb", list(text(), 2, 2), fixed, same),
      optional("logarithm", number(0, 1e12), "", fixed, same),
  });
  return list(either({with_gas, coulomb}), 0, 100);
}

Spec sunlight() {
  return record({
      required("direction", vector(), may_change, same),
      optional("intensity", number(0), "1", may_change, same),
  });
}

Spec allowed_warnings() {
  Spec name = choice(warning_names);
  name.choices.emplace_back("all");
  return either({name, list(name, 0)});
}

Section reference() {
  return section({
      optional("density", positive(), "1.0e+18", kept, same),
      optional("temperature", positive(), "1", kept, same),
  });
}

Section growth() {
  return section({
      optional("factor", integer(1, 1e6), "1", may_change, InGrowth::used_up),
      optional("conductors", choice({"enlarge", "repeat"}), "enlarge", may_change, same),
  });
}

Section solver() {
  return section({
      optional("tolerance", positive(), "", kept, same),
      optional("max_iterations", integer(1), "200", kept, same),
      optional("gauss_every", integer(0), "20", kept, same),
      optional("symv_precision", choice({"mixed", "single", "double"}), "mixed", kept, same),
      optional("reproducible", flag(), "false", kept, same),
      optional("surface_fit", choice({"auto", "charge", "potential"}), "auto", fixed, same),
  });
}

Section check() {
  return section({
      required("name", text(), may_change, same),
      required("measure", choice({"growth_rate", "peak_growth_rate", "frequency", "mean", "drift"}), may_change, same),
      required("of", text(), may_change, same),
      optional("minus", text(), "", may_change, same),
      optional("from", number(0), "", may_change, same),
      optional("to", number(0), "", may_change, same),
      optional("expected", number(), "0", may_change, InGrowth::reference),
      required("tolerance", positive(), may_change, same),
      optional("scales_with", choice({"nothing", "volume", "surface", "capacitance"}), "", may_change, same),
      optional("source", text(), "''", may_change, same),
  });
}

Section output() {
  return section({
      optional("directory", text(), "", may_change, same),
      optional("history_every", integer(1), "1", kept, same),
      optional("fields_every", integer(0), "0", kept, same),
      optional("particles_every", integer(0), "0", kept, same),
      optional("particle_stride", integer(1), "1", kept, same),
      optional("checkpoint_every", integer(0), "0", kept, same),
      optional("checkpoint_files", integer(1, 1e6), "", may_change, same),
      optional("checkpoint_seconds", positive(), "", may_change, same),
      optional("collective", flag(), "true", kept, same),
      optional("moments", flag(), "", fixed, same),  // the history's columns cannot change
      optional("impacts", list(text(), 0, 100), "", fixed, same),
      optional("forces", list(text(), 0, 100), "", fixed, same),
      optional("phases", integer(1, 1000), "", may_change, same),
      optional("distributions_within",
               record({required("low", vector(), may_change, same), required("high", vector(), may_change, same)}), "",
               may_change, same),
  });
}

Section parallel() {
  return section({
      optional("ranks", either({choice({"auto"}), triple(integer(1, 1e6))}), "auto", may_change, same),
      optional("balance_every", integer(0), "", may_change, same),
      optional("shares", choice({"equal", "weighted"}), "equal", may_change, same),
      optional("gpu_aware_mpi", either({choice({"auto"}), flag()}), "auto", may_change, same),
  });
}

}  // namespace

const Spec& deck_spec() {
  static const Spec deck = record({
      optional("name", Spec{Kind::name}, "", may_change, same),
      optional("benchmark", choice(benchmark_deck_names()), "", may_change, same),
      optional("allow", allowed_warnings(), "", kept, same),
      optional("units", choice({"si", "normalized"}), "si", fixed, same),
      optional("reference", reference(), "{}"),
      optional("seed", integer(0, 9e15), "1", fixed, same),
      optional("scheme", choice({"implicit", "explicit"}), "implicit", fixed, same),
      required("grid", grid()),
      optional("walls", walls(), "{}"),
      required("time", timing()),
      optional("magnetic_field", magnetic_field(), "[0, 0, 0]", fixed, same),
      optional("electric_field", either({vector(), choice({"auto"})}), "auto", fixed, same),
      optional("background", choice({"none", "neutralizing"}), "none", fixed, same),
      optional("species", named(species()), "{}"),
      optional("conductors", named(conductor()), "{}"),
      optional("dielectrics", named(dielectric())),
      optional("sources", sources(), "", fixed, same),
      optional("materials", named(material())),
      optional("gases", named(gas())),
      optional("collisions", collisions(), "", fixed, same),
      optional("sunlight", sunlight(), "", may_change, same),
      optional("array", triple(integer(1, 1e6)), "[1, 1, 1]", fixed, InGrowth::copies),
      optional("thinning", either({integer(1000, 9e15), choice({"auto", "never"})}), "", kept, same),
      optional("growth", growth(), "{}"),
      optional("solver", solver(), "{}"),
      optional("checks", list_of(check()), "[]"),
      optional("output", output(), "{}"),
      optional("parallel", parallel(), "{}"),
  });
  return deck;
}

const Spec& keys_spec(const Spec& section) { return section.kind == Kind::either ? section.parts.back() : section; }

}  // namespace tuisku
