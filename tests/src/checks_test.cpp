// The checks must be able to fail.
#include "src/sim/diagnostics/measures.hpp"
#include "src/sim/stepping/implicit_scheme.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

enum class Fault { none, wrong_sign, dropped_halo_sum, wrong_weight };

/// The implicit scheme, with a fault in its update of the charge.
class FaultyScheme : public ImplicitScheme {
 public:
  FaultyScheme(const SchemeParts& parts, Fault fault) : ImplicitScheme(parts), fault_(fault) {}

  void update_charge() override {
    const Sources& sources = plasma.sources();
    const Vector& phi = half_step_.potential;
    const double weight = -2 * implicit_weight * (fault_ == Fault::wrong_weight ? 1 + 1e-7 : 1);
    apply_response(domain.block(), sources.current, sources.response, weight, phi, scratch_);
    if (fault_ == Fault::dropped_halo_sum) {
      const Vector owned = domain.field("owned", domain.block().owned, [](const Int3&) { return 1; });
      dot(phi, scratch_, work_.outlet(0));
      multiply(1, owned, to_device("copy", to_host(scratch_)), 0, scratch_);
      dot(phi, scratch_, work_.outlet(1));
      return wait_for_device();  // while those arrays live
    }
    work_on(scratch_);
    if (fault_ == Fault::wrong_sign) scale(-1, phi, phi);
  }

 private:
  Fault fault_;
};

/// One step of a Simulation. Only the last rank has the fault, unless all must take part in it.
Report step_with(Fault fault) {
  const Setup setup(R"(
units: normalized
grid: {cells: [12, 12, 12], size: [12, 12, 12]}
time: {dt: 1, steps: 1}
species: {e: {charge: -1, mass: 1, density: 1, temperature: 0.1, particles_per_cell: 4}}
)");
  const Communicator world;
  if (world.rank() != world.size() - 1 && fault != Fault::dropped_halo_sum) fault = Fault::none;
  SimulationOptions options;
  if (fault != Fault::none)
    options.scheme = [fault](const SchemeParts& parts) { return std::make_unique<FaultyScheme>(parts, fault); };
  Audit audit(world, setup.problem.solver.tolerance);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit, options);
  Report report;
  try {
    simulation.step();
  } catch (const Failure& failure) {
    report.status = failure.status;
    report.message = failure.what();
  }
  audit.fill(report);
  return report;
}

}  // namespace

TEST_CASE("The work identity catches a wrong sign, a wrong weight and a dropped halo sum", "[ranks]") {
  CHECK(step_with(Fault::none).status == Status::valid);
  for (const Fault fault : {Fault::wrong_sign, Fault::wrong_weight}) {
    const Report report = step_with(fault);
    CHECK(report.status == Status::invalid);
    CHECK(report.wrong_ranks == std::vector<int>{Communicator().size() - 1});
  }
  CHECK_THAT(step_with(Fault::dropped_halo_sum).message, mentions("after the halo sum"));
}

TEST_CASE("A lost particle, a residual over the tolerance and a NaN each end the run") {
  Audit audit(Communicator(), 1e-8);
  const double nan = std::nan("");
  CHECK_THROWS_WITH(audit.check_count(9, 10), mentions("9 particles"));
  CHECK_THROWS_WITH(audit.check_step_solve({200, 2e-8}), mentions("did not converge"));
  CHECK_THROWS_WITH(audit.check_step_solve({1, nan}), mentions("not a number"));
  CHECK_THROWS_WITH(audit.check_work({nan, 0, 0, 1}), mentions("work identity"));
  CHECK(!Check{"", nan, 0, 1}.passed());
}

TEST_CASE("A current drifts if its trend stands out of its noise, and matters") {
  Random random(3);
  const auto current = [&](double change, double noise) {
    std::vector<double> values(400);
    for (int n = 0; n < 400; ++n) values[n] = 1 + change * (n / 400.0 - 0.5) + noise * random.normal_pair()[0];
    return block_average("current", values).value();
  };
  int alarms = 0;
  for (int trial = 0; trial < 200; ++trial) alarms += int(current(0, 0.3).drifting);
  CHECK(alarms <= 3);
  CHECK(current(0.2, 0.1).drifting);
  CHECK(current(-0.05, 0).change == Approx(-0.05));
  CHECK(!current(0.01, 0).drifting);
  CHECK(!block_average("short", {1, 2, 3}));
}

TEST_CASE("A check of a mean current covers the steps that the report's does") {
  const std::string beam = R"(
units: normalized
grid: {cells: [16, 1, 1], size: [16, 1, 1]}
walls: {x: {potential: 0, particles: open}}
time: {dt: 0.5, steps: 60, average_from: 0}
species:
  e: {charge: -1, mass: 1, density: 1.0e-9, temperature: 0, drift: [1, 0, 0], loading: quiet, particles_per_cell: 200}
output: {history_every: 4}
checks:
  - {name: current, measure: mean, of: x_high.current.e, expected: -1.0e-9, tolerance: 0.01}
  - {name: steady, measure: drift, of: x_high.current.e, tolerance: 0.2}
)";
  Table history = run(beam);
  for (const Check& check : evaluate_checks(parse_deck("", beam, {}), history, history)) CHECK(check.passed());
  for (std::vector<double>& row : history.rows) row.back() = row[0];
  for (const int from : {0, 8, 10}) {
    const Deck deck = parse_deck("", beam, {"time.average_from=" + std::to_string(from)});
    CHECK(evaluate_checks(deck, history, history)[0].value ==
          means_of_kind(Column::Kind::current, deck, averaged_rows(history, deck.time.average_from)).back().mean);
  }
}

TEST_CASE("The measures recover a known wave through noise, and give NaN where there is nothing to measure") {
  Series energy;
  for (int n = 0; n < 400; ++n) {
    const double t = 0.05 * n;
    energy.times.push_back(t);
    energy.values.push_back(std::exp(-0.2 * t) * std::pow(std::cos(1.3 * t), 2) + 1e-4 * (n % 2));
  }
  CHECK(peak_frequency(energy) == Approx(2.6).epsilon(0.002));
  CHECK(growth_rate(peaks(energy)) == Approx(-0.2).epsilon(0.005));
  const Series rising{{0, 1, 2}, {2, 4, 8}};
  CHECK(growth_rate(rising) == Approx(std::log(2.0)));
  CHECK(drift(rising) == 3);
  CHECK(mean(rising.values) == Approx(14.0 / 3));
  CHECK(std::isnan(peak_frequency(rising)));
  CHECK(std::isnan(mean({})));
}

}  // namespace tuisku::test
