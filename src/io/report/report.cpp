#include "src/io/report/report.hpp"

#include <fmt/ranges.h>
#include <sys/resource.h>

#include "kernels/device.hpp"
#include "src/io/files.hpp"
#include "src/io/parameter_file.hpp"

namespace tuisku {
namespace {

std::int64_t peak_host_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * usage.ru_maxrss;
}

std::vector<std::pair<std::string, double>> phase_seconds(const PhaseTimes& times) {
  return {{"setup", times.seconds(Phase::setup)},         {"loop", times.loop_seconds()},
          {"particles", times.seconds(Phase::particles)}, {"sparse", times.seconds(Phase::sparse)},
          {"symv", times.seconds(Phase::symv)},           {"mpi_wait", times.seconds(Phase::mpi_wait)},
          {"output", times.seconds(Phase::output)}};
}

Json over_ranks(const Communicator& comm, const PhaseTimes& times, const Report& report) {
  const auto spread = [&](double value) {
    return Json{{"min", comm.min(value)}, {"mean", comm.sum(value) / comm.size()}, {"max", comm.max(value)}};
  };
  const Traffic traffic = comm.traffic();
  Json json;
  for (const auto& [name, seconds] : phase_seconds(times)) json["seconds"][name] = spread(seconds);
  std::map<std::string, double> values = report.per_rank;
  values.insert({{"messages", traffic.messages},
                 {"partners", double(traffic.partners.size())},
                 {"bytes", traffic.bytes},
                 {"collectives", traffic.collectives},
                 {"collective_bytes", traffic.collective_bytes},
                 {"peak_host_bytes", peak_host_bytes()}});
  for (const auto& [name, value] : values) json[name] = spread(value);
  return json;
}

/// The loop and its parts are those of the slowest rank.
Json seconds_by_phase(const Communicator& comm, const PhaseTimes& times) {
  const bool slowest =
      comm.max(comm.max(times.loop_seconds()) == times.loop_seconds() ? comm.rank() : -1) == comm.rank();
  Json json;
  for (const auto& [name, seconds] : phase_seconds(times))
    json[name] = comm.max(slowest || name == "setup" || name == "output" ? seconds : 0.0);
  return json;
}

}  // namespace

void to_json(Json& json, const Warning& warning) {
  json = {{"name", warning.name},
          {"value", std::min(warning.value, std::numeric_limits<double>::max())},
          {"limit", warning.limit},
          {"message", warning.message}};
}

void from_json(const Json& json, Warning& warning) {
  warning = {json["name"], json["value"], json["limit"], json["message"]};
}

void to_json(Json& json, const MeanValue& mean) {
  const bool is_given = mean.withheld.empty();
  json = {{"name", mean.name},
          {"mean", is_given ? Json(mean.mean) : Json()},
          {"error", is_given ? Json(mean.error) : Json()},
          {"withheld", is_given ? Json() : Json(mean.withheld)},
          {"change", mean.change},
          {"drifting", mean.drifting}};
}

Json suspect_entry(const Json& provenance, int rank, const std::string& reason) {
  return {
      {"rank", rank}, {"host", provenance["hosts"][rank]}, {"device", provenance["devices"][rank]}, {"reason", reason}};
}

void Report::withhold_means(const std::string& reason) {
  for (std::vector<MeanValue>* means : {&currents, &potentials, &rates, &forces})
    for (MeanValue& value : *means)
      if (value.withheld.empty()) value.withheld = reason;
}

void Report::judge() {
  for (const Check& check : checks) {
    if (status != Status::valid || check.passed()) continue;
    status = Status::invalid;
    message = fmt::format("the check '{}' failed", check.name);
  }
}

Json report_json(const Communicator& comm, const Report& report) {
  constexpr std::array<const char*, 6> status_names{"valid", "error", "invalid", "interrupted", "", "slow"};
  const PhaseTimes times = comm.clock().times();
  const Json seconds = seconds_by_phase(comm, times), origin = provenance(comm);
  const double loop = seconds["loop"];
  const Energy& energy = report.energy;
  const bool has_figure = (report.status == Status::valid || report.status == Status::slow) && !report.deck.is_null();
  Json json{{"schema", 1},
            {"status", status_names[int(report.status)]},
            {"message", report.message},
            {"started", invocation().started},
            {"command", invocation().command},
            {"ranks", comm.size()},
            {"threads", thread_count()},
            {"steps", report.steps},
            {"first_step", report.first_step},
            {"fom", {{"particle_steps_per_second", has_figure ? Json(report.figure_of_merit(loop)) : Json()}}},
            {"seconds", seconds},
            {"energy", energy.joules ? Json{{"joules", *energy.joules}, {"source", energy.source}} : Json()},
            {"energy_missing", energy.joules ? Json() : Json(energy.missing)},
            {"over_ranks", over_ranks(comm, times, report)},
            {"peak_host_bytes", comm.max(peak_host_bytes())},
            {"peak_device_bytes", peak_device_bytes() ? Json(comm.max(*peak_device_bytes())) : Json()},
            {"solver",
             {{"iterations_mean", report.iterations_mean},
              {"iterations_max", report.iterations_max},
              {"newton_iterations_mean", report.newton_iterations_mean},
              {"residual_max", report.residual_max}}},
            {"checks", Json::array()},
            {"warnings", report.warnings},
            {"numerics", report.numerics},
            {"average_from", report.average_from},
            {"settled", json_or_null(report.settled)},
            {"currents", report.currents},
            {"potentials", report.potentials},
            {"rates", report.rates},
            {"forces", report.forces},
            {"conductors", Json::array()},
            {"kernels", Json::array()},
            {"shapes", parameters_report()},
            {"counts", report.counts},
            {"suspects", Json::array()},
            {"balance", {{"moves", report.moves}, {"cuts", report.cuts}}},
            {"growth", report.growth},
            {"rules", report.rules},
            {"deck", report.deck},
            {"provenance", origin}};
  for (const Check& c : report.checks)
    json["checks"].push_back({{"name", c.name},
                              {"value", c.value},
                              {"expected", c.expected},
                              {"tolerance", c.tolerance},
                              {"passed", c.passed()},
                              {"source", c.source}});
  for (const auto& [name, area] : report.areas) json["conductors"].push_back({{"name", name}, {"area", area}});
  for (const KernelTiming& k : report.kernels) {
    json["kernels"].push_back({{"name", k.name},
                               {"variant", k.variant},
                               {"n", k.n},
                               {"precision", k.precision},
                               {"calls", k.calls},
                               {"seconds", k.seconds},
                               {"gb_per_s", k.gb_per_s()}});
    if (k.operations_per_call > 0) json["kernels"].back()["gflop_per_s"] = k.gflop_per_s();
  }
  for (const int rank : comm.is_root() ? report.wrong_ranks : std::vector<int>{})
    json["suspects"].push_back(suspect_entry(origin, rank, "wrong"));
  return json;
}

Json write_report(const Communicator& comm, const std::filesystem::path& directory, const Report& report) {
  Json json = report_json(comm, report);
  try {
    write_file(comm, directory / "report.json", json_text(json));
  } catch (const Failure& failure) {
    throw Failure(Status::error, (report.message.empty() ? "" : report.message + "\n") + failure.what());
  }
  return json;
}

Json read_reference_report(const Communicator& comm, const std::filesystem::path& file) {
  Json report = Json::parse(read_file(comm, file, 200'000'000), nullptr, false);
  if (!report.contains("status") || !report.contains("provenance"))
    throw Failure(Status::error, file.string() + ": is not the report.json of a run of Tuisku");
  if (report["status"] != "valid" && report["status"] != "slow")
    throw Failure(Status::error, file.string() + ": is of a run that did not finish with the right answers");
  if (report.contains("accept") && report["accept"].contains("injected") && !report["accept"]["injected"].is_null())
    throw Failure(Status::error, file.string() + ": is of a drill with --inject");
  return report;
}

}  // namespace tuisku
