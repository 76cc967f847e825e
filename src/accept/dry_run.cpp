#include "src/accept/stages.hpp"
#include "src/sim/planning/wall_time.hpp"

namespace tuisku {
namespace {

/// The seconds of one pass.
double estimate_pass(const Json& report, const AcceptOptions& options, const Plan& coupled, const Plan& stored) {
  const std::string& file = options.reference;
  try {
    const Json& accept = report.at("accept");
    const auto passes = double(accept.at("speeds").at(0).at("by_pass").size());
    const auto earlier = [&](const char* stage) { return accept.at("stage_seconds").value(stage, 0.0) / passes; };
    const auto rounds = [](double ranks) { return std::ceil(std::log2(ranks)); };
    const double ranks = report.at("ranks"), earlier_cells = report.at("over_ranks").at("cells").at("max"),
                 cells = double(coupled.partition.largest_block().size()) / earlier_cells;

    Json run = report;
    run["kernels"] = {{{"name", "symv"}, {"n", accept.at("surface_points")}}};
    run["seconds"]["setup"] = earlier("coupled") - report.at("seconds").at("loop").get<double>() / passes;
    // More ranks need not get more from the file system, so the plan's own allowance for a write and two reads is a
    // floor.
    const double stored_cells = double(stored.partition.largest_block().size()),
                 files = std::max(earlier("file_system") * std::max(1.0, stored_cells / earlier_cells),
                                  3 * stored.checkpoint.seconds);
    return earlier("binding") + earlier("alone") * std::max(1.0, cells) +
           (earlier("links") + earlier("collectives")) * rounds(coupled.ranks) / std::max(1.0, rounds(ranks)) +
           estimate_wall_time(coupled, run, file).total() + (options.skips_file_system ? 0 : files);
  } catch (const Json::exception&) {
    throw Failure(Status::error, file + ": is not the report.json of a `tuisku accept` that timed its stages");
  }
}

}  // namespace

void plan_stages(const Communicator& comm, const AcceptOptions& options, const Workload& load) {
  const Log log(comm);
  const Plan coupled = coupled_probe(comm, load, options), stored = stored_box(comm, load, options);
  const double bytes = std::max(load.screening_bytes(), coupled.memory.total());
  log.line("  alone       binding, bandwidth, symv, gemm and steps; on a GPU also launch and host_device");
  if (coupled.ranks > 1)
    log.line(
        "  network     links in {} rounds, and up to 4 more within a node; allreduce and alltoall, up to 8 MB a rank",
        link_masks(coupled.ranks, 1).size());
  log.line("  coupled run {} cells and {}{} surface points, on {} rank{}", fmt::join(coupled.problem.mesh.cells, " × "),
           coupled.bodies.estimated ? "about " : "", coupled.bodies.points(), coupled.ranks,
           coupled.ranks == 1 ? "" : "s");
  log.line("  memory      {} per rank at the peak", format_bytes(bytes));
  if (!options.skips_file_system)
    log.line("  checkpoint  about {}, written to {} and removed again, after {} small files",
             format_bytes(stored.checkpoint.bytes), options.output,
             std::int64_t{files_to_create(coupled.ranks)} * coupled.ranks);
  if (!options.reference.empty()) {
    const double pass = estimate_pass(read_reference_report(comm, options.reference), options, coupled, stored),
                 passes = std::max(1.0, std::ceil(60 * options.minutes / pass));
    log.line("  wall time   about {}, in {:.0f} pass{}", format_duration(passes * pass), passes,
             passes == 1 ? "" : "es");
  }
  if (options.device_memory > 0) coupled.limits.require(bytes, "choose a smaller --size");
}

}  // namespace tuisku
