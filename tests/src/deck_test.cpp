#include "src/deck/identity.hpp"
#include "src/deck/read.hpp"
#include "src/sim/planning/estimate.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

const std::string clean = R"(name: test
grid: {cells: [10, 10, 10], size: [0.01, 0.01, 0.01]}
time: {dt: 1.0e-10, steps: 10}
species:
  electrons: {charge: -1, mass: 1, density: 1.0e+15, temperature: 2, particles_per_cell: 16}
)";

Json values(const std::string& text, const Overrides& overrides = {}) {
  return parse_deck("deck.yaml", text, overrides).resolved;
}

std::string refusal(const std::string& text, const Overrides& overrides = {}) {
  try {
    values(text, overrides);
  } catch (const Failure& failure) {
    return failure.status == Status::error ? failure.what() : "the wrong status";
  }
  return "accepted";
}

}  // namespace

TEST_CASE("Defaults are those of the manual") {
  const Json deck = values(clean);
  CHECK(deck["scheme"] == "implicit");
  CHECK(deck["solver"] == Json({{"tolerance", 1e-8},
                                {"max_iterations", 200},
                                {"gauss_every", 20},
                                {"symv_precision", "mixed"},
                                {"reproducible", false},
                                {"surface_fit", "auto"}}));
  CHECK(deck["output"]["directory"] == "test.out");
  CHECK(deck["time"]["average_from"] == 5);
  CHECK(wall_of(deck, 3) == "periodic");
  CHECK(wall_of(values(clean, {"walls.y={potential: 1}", "walls.y_high={potential: 2}"}), 3) ==
        Json({{"potential", 2.0}, {"particles", "absorb"}}));
}

TEST_CASE("A deck as people type it gives the clean one's values") {
  const std::string typed =
      "\xEF\xBB\xBF---\r\nname: test\r\nscheme: Implicit\r\nconductors:\r\ngrid: {cells: [010, 1e1, +10], size: [&w "
      "1.0d-2, *w, .01]}\r\n"
      "time: {dt: 1E-10, steps: '10'}\t# a comment\r\nspecies:\r\n  electrons:\r\n    <<: {charge: -1, mass: 1, "
      "density: 3}\r\n"
      "    density: 1e15\r\n    temperature: 2.\r\n    particles_per_cell: 16\r\n    fill: Yes\r\n";
  CHECK(values(typed) == values(clean));
  std::string returns = clean;
  std::replace(returns.begin(), returns.end(), '\n', '\r');
  CHECK(values(returns) == values(clean));
  CHECK(values(clean, {"units=Normalised"})["units"] == "normalized");
}

TEST_CASE("All mistakes are listed at once, each with its file, line and key") {
  const std::string message = refusal(R"(grid: {cells: [10, 2.5, 10], size: [1, -1, .nan]}
time: {dt: 1, stpes: 10}
walls: {x_low: {potential: 0}}
seed: 1
seed: 2
species:
  ions: {charge: 1, mass: 1, density: 1, temprature: 1}
)");
  for (const char* line : {"deck.yaml:1: grid.cells.1: expected a whole number",
                           "deck.yaml:1: grid.size.1: expected a number above 0, not '-1'", "deck.yaml:1: grid.size.2:",
                           "deck.yaml:2: time.stpes: unknown key; the nearest valid key is 'steps'",
                           "deck.yaml:3: walls.x_low: the opposite wall is periodic",
                           "deck.yaml:5: seed: repeated; it is first given on line 4",
                           "deck.yaml:7: species.ions.temprature: unknown key; the nearest valid key is 'temperature'"})
    CHECK_THAT(message, mentions(line));
  CHECK(std::count(message.begin(), message.end(), '\n') == 6);
}

TEST_CASE("Decks that cannot be meant are refused with the cause") {
  const std::string ball = "sphere: {center: [0, 0, 0], radius: 1}";
  const std::pair<Overrides, std::string> cases[]{
      {{"scheme=explicit", "time.dt=1.2e-9"}, "unstable above the limit of 2; use 'scheme: implicit'"},
      {{"species.electrons.temperature=1e5"},
       "--set: species.electrons.temperature: the thermal speed crosses the box 1.33 times in one step along x; check "
       "the units: temperature is in eV"},
      {{"species.electrons.drift=[0, 0, -2e8]"}, "the drift crosses the box 2 times in one step along z"},
      {{"species.electrons.perturbation={amplitude: 0.1, mode: [6, 0, 0]}"}, "need at least 12 cells"},
      {{"conductors.a={potential: 1}"}, "needs exactly one shape"},
      {{"conductors.a={" + ball + ", potential: {relative_to: a}}"}, "in a circle"},
      {{"conductors.bus={" + ball + ", potential: {relative_to: buss}}"}, "no such conductor; the nearest is 'bus'"},
      {{"conductors.a={" + ball + ", potential: [[1, 0], [1, 2]]}"}, "times must rise"},
      {{"checks=[{name: a, measure: mean, of: electrons.cuont, tolerance: 1}]"}, "the nearest is 'electrons.count'"},
      {{"name=../up"}, "without '/'"},
      {{"time.steps"}, "expected KEY=VALUE"},
      {{"grid.cells.3=1"}, "no such element"},
      {{"output.particle_stride=0"}, "a whole number from 1"}};
  for (const auto& [overrides, cause] : cases) CHECK_THAT(refusal(clean, overrides), mentions(cause));
  CHECK(refusal(clean, {"grid.cells=[10, 10, 1]", "species.electrons.drift=[0, 0, -2e8]"}) == "accepted");
}

TEST_CASE("Text that is not a deck is refused with its line") {
  CHECK_THAT(refusal("grid:\n\tcells: [1, 1, 1]\n"), mentions("deck.yaml:2: deck: indented with a tab"));
  CHECK_THAT(refusal("name: a\ngrid: {cells: [1, 1}\n"), mentions("deck.yaml:2: deck: not valid YAML"));
  CHECK_THAT(refusal("name: a\nseed:\u00a02"), mentions("deck.yaml:2: deck: has a non-breaking space"));
  CHECK_THAT(refusal("```yaml\n" + clean), mentions("Markdown fence"));
  CHECK_THAT(refusal("\n," + clean), mentions("deck.yaml:2: deck: not valid YAML: a stray comma"));
  CHECK_THAT(refusal(clean, {"grid.cells=[1, 1, 1],"}), mentions("a stray comma"));
  CHECK_THAT(refusal(""), mentions("expected a map"));
  CHECK_THAT(refusal("a: &a [*a]"), mentions("nested more than"));
  std::string bomb = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int n = 1; n < 12; ++n) {
    bomb += "a" + std::to_string(n) + ": &a" + std::to_string(n) + " [";
    for (int k = 0; k < 8; ++k) bomb += "*a" + std::to_string(n - 1) + (k < 7 ? ", " : "]\n");
  }
  CHECK_THAT(refusal(bomb), mentions("once aliases are expanded"));
}

TEST_CASE("An override changes one key, and not the others that share its anchor") {
  const Json deck =
      values(clean + "  a: &ion {charge: 1, mass: 100, density: 1, temperature: 1, particles_per_cell: 1}\n  b: *ion\n",
             {"species.b.temperature=2", "grid.cells.2=5"});
  CHECK(deck["species"]["a"]["temperature"] == 1);
  CHECK(deck["species"]["b"]["temperature"] == 2);
  CHECK(deck["grid"]["cells"] == Json({10, 10, 5}));
}

TEST_CASE("An override finds names that hold dots") {
  const std::string ball = "{sphere: {center: [0, 0, 0], radius: 1}, potential: 0}";
  std::string text = clean + "conductors:\n";
  for (const char* name : {"tip.1", "tip", "tip.potential", "a=b"}) text += "  " + (name + (": " + ball)) + "\n";
  const Json conductors = values(
      text, {"conductors.tip.1.potential=1", "conductors.tip.potential=2", "conductors.tip.potential.potential=3",
             "conductors.a=b.potential=4", "conductors.\"tip.2\"=" + ball, "conductors.tip.2.potential=5",
             "conductors.\"tip.1\".sphere.center.2=6", "conductors.tip.1.fill_inside=true"})["conductors"];
  CHECK(keys_of(conductors) == std::vector<std::string>{"tip.1", "tip", "tip.potential", "a=b", "tip.2"});
  int potential = 0;
  for (const Json& conductor : conductors) CHECK(conductor["potential"] == ++potential);
  CHECK(conductors["tip.1"]["sphere"]["center"][2] == 6);
  CHECK(conductors["tip.1"]["fill_inside"] == true);
  CHECK(refusal(text, {"conductors.tip.1.potentail=1"}) ==
        "--set: conductors.tip.1.potentail: unknown key; the nearest valid key is 'potential'");
  CHECK_THAT(refusal(text + "  tip.3: {potential: 0}\n"),
             mentions("deck.yaml:11: conductors.tip.3: needs exactly one"));
}

TEST_CASE("An override of one wall's key keeps the rest of its axis's settings") {
  const Json deck =
      values(clean + "walls: {z: {potential: 0, particles: open}}\nconductors: []", {"walls.z_high.potential=-1"});
  CHECK(wall_of(deck, high_wall(2)) == Json({{"potential", -1.0}, {"particles", "open"}}));
  CHECK(wall_of(deck, low_wall(2))["potential"] == 0);
}

TEST_CASE("A restart may change what the schema frees, and nothing else") {
  const std::string text = clean + R"(walls: {x: {potential: 0}}
conductors: {ball: {sphere: {center: [0.005, 0.005, 0.005], radius: 0.002}, potential: 1}})";
  const auto differences = [&](const Overrides& overrides) {
    Deck now = parse_deck("deck.yaml", text, overrides);
    compare_identities(identity_of(now, {-1}, {0}), identity_of(parse_deck("deck.yaml", text, {}), {-1}, {0}),
                       now.errors);
    now.errors.throw_if_any();
  };
  CHECK_NOTHROW(
      differences({"time.steps=20", "solver.tolerance=1e-6", "walls.x.potential=2", "conductors.ball.potential=3"}));
  for (const std::string key : {"seed", "species.electrons.mass", "species.electrons.particles_per_cell"})
    CHECK_THROWS_WITH(differences({key + "=7"}), mentions(key));
  CHECK_THROWS_WITH(differences({"conductors.ball.sphere.radius=0.003"}), mentions("conductors.ball.sphere.radius"));
}

TEST_CASE("Memory is counted rightly past 2^31 particles, and falls with the ranks") {
  const Problem problem = make_problem(parse_deck("deck.yaml", clean, {"grid.cells=[2048, 2048, 2048]"}));
  const MemoryEstimate whole = estimate_memory(problem, Partition::even(problem.mesh, {1, 1, 1}), 1'000'000, 1),
                       part = estimate_memory(problem, Partition::even(problem.mesh, {4, 4, 4}), 1'000'000, 64);
  CHECK(whole.particles / std::pow(2048.0, 3) / 16 == Approx(57).margin(1));
  CHECK(whole.matrix == Approx(1e12).epsilon(0.01));
  CHECK(part.total() - part.movers == Approx((whole.total() - whole.movers) / 64).epsilon(0.02));
  CHECK(part.movers > whole.movers / 64);  // by the buffers for particles that change ranks
}

}  // namespace tuisku::test
