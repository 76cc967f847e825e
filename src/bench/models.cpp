#include <dlfcn.h>

#include "kernels/models/kokkos.hpp"
#include "src/bench/bench.hpp"
#include "src/bench/model_list.hpp"
#include "src/bench/model_problems.hpp"
#include "src/io/files.hpp"

namespace tuisku {
namespace models {
namespace {

struct Model {
  std::string name;
  std::unique_ptr<Port> port;
  Processor processor;

  [[nodiscard]] bool on_gpu() const { return processor == Processor::gpu; }
  [[nodiscard]] std::string variant() const { return processor == Processor::fallback ? name + "_fallback" : name; }
};

std::filesystem::path port_directory() {
  if (const char* chosen = std::getenv("TUISKU_PORTS")) return chosen;
  return library_directory() / "tuisku";
}

/// Or else says why not. A library stays loaded, since its runtime's threads outlive the port.
std::unique_ptr<Port> open_port(const std::string& name, int rank, std::string& why_not) {
  if (name == "kokkos") return open_kokkos_port();
  const std::filesystem::path path = std::filesystem::absolute(port_directory() / (name + ".so"));
  if (!std::filesystem::exists(path)) {
    why_not = "not built";
    return nullptr;
  }
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "tuisku_open_port") : nullptr;
  if (entry == nullptr) {
    why_not = fmt::format("cannot be loaded: {}", dlerror());
    return nullptr;
  }
  return std::unique_ptr<Port>(reinterpret_cast<decltype(&tuisku_open_port)>(entry)(rank));
}

/// Those that run alike on all ranks.
std::vector<Model> open_models(Bench& bench) {
  constexpr const char* labels[]{"on the CPU", "on a GPU", "fell back to the host", "no device"};
  const Communicator& comm = bench.comm;
  std::vector<Model> models;
  bench.log.line("  {:<16}{:>5}", "model", "lines");
  for (const auto& [name, lines] : listed_models()) {
    std::string why_not;
    std::unique_ptr<Port> port = open_port(name, comm.rank(), why_not);
    const Processor processor = port ? port->processor() : Processor::absent;
    if (comm.min(int(processor)) != comm.max(int(processor))) why_not = "left out: the ranks' devices differ";
    why_not = comm.first_given(why_not);
    bench.log.line("  {:<16}{:>5}  {}", name, lines, why_not.empty() ? labels[int(processor)] : why_not);
    bench.report.counts[fmt::format("models.{}.lines", name)] = lines;
    if (!why_not.empty() || processor == Processor::absent) continue;
    bench.report.counts[fmt::format("models.{}.on_gpu", name)] = double(processor == Processor::gpu);
    models.push_back({name, std::move(port), processor});
  }
  return models;
}

/// The answer that is checked is that of the last timed call.
std::vector<KernelTiming> race_models(Bench& bench, const std::vector<Model>& models, const std::string& name,
                                      const Problem& problem, int turns) {
  const std::size_t inputs = problem.inputs.size(), attached = inputs + (problem.answers_to_host ? 0 : 1);
  std::vector<std::vector<HostArray>> arrays(models.size(), problem.inputs);
  std::vector<std::vector<double*>> addresses(models.size());
  std::vector<Bench::Contender> contenders;
  for (std::size_t m = 0; m < models.size(); ++m) {
    arrays[m].push_back(blank_array(problem.answer_size));
    for (const HostArray& array : arrays[m])
      addresses[m].push_back(addresses[m].size() < attached ? models[m].port->attach(array.data(), array.size())
                                                            : array.data());
    const KernelTiming timing{name, models[m].variant(), problem.n, "double", 0, 0, problem.bytes * bench.comm.size()};
    contenders.push_back({timing, [&, m] { problem.call(*models[m].port, addresses[m]); }});
    if (problem.rewind) contenders.back().prepare = [&, m] { problem.rewind(*models[m].port, addresses[m]); };
  }
  std::vector<KernelTiming> timings = bench.race(contenders, turns);
  for (std::size_t m = 0; m < models.size(); ++m) {
    Port& port = *models[m].port;
    const HostArray& answer = arrays[m][inputs];
    if (problem.finish) problem.finish(port, addresses[m]);
    if (!problem.answers_to_host) port.fetch(answer.data(), addresses[m][inputs], answer.size());
    for (std::size_t a = 0; a < attached; ++a) port.detach(arrays[m][a].data(), addresses[m][a], arrays[m][a].size());
    // One thread's sum of 10⁹ terms is good to 10⁻¹¹, and one term left out of it shows as 10⁻⁹.
    bench.report.checks.push_back({fmt::format("{} {}", name, models[m].variant()),
                                   bench.comm.max(largest_error(problem.digest(answer), problem.expected)), 0,
                                   problem.answers_to_host ? 1e-10 : 1e-12});
  }
  return timings;
}

std::string table_row(const std::vector<Model>& models, const std::vector<KernelTiming>& timings) {
  double best[2] = {};  // on the host, and on a GPU
  for (std::size_t m = 0; m < models.size(); ++m)
    best[int(models[m].on_gpu())] = std::max(best[int(models[m].on_gpu())], timings[m].gb_per_s());
  std::string row = fmt::format("  {:<8}", timings[0].name);
  for (std::size_t m = 0; m < models.size(); ++m)
    row +=
        fmt::format("{:>10.2f} ({:.2f})", timings[m].gb_per_s(), timings[m].gb_per_s() / best[int(models[m].on_gpu())]);
  return row;
}

}  // namespace
}  // namespace models

void bench_models(Bench& bench) {
  constexpr int largest_edge = 1280;  // a block's nodes are counted in an int
  if (bench.options.n > largest_edge)
    throw Failure(Status::error, fmt::format("--n is cells along an edge here, and at most {}", largest_edge));
  const int edge = int(bench.size(256, 512));
  bench.log.line("\nmodels: arrays of about {}³ doubles on each rank", edge);
  const std::vector<models::Model> models = models::open_models(bench);
  // The inputs and the expected answer; then each model's answer, and at worst its own copy of all three.
  require_room(bench.comm, sizeof(double) * std::pow(edge + 3, 3) * double(4 + 4 * models.size()));

  bench.log.line("\n  GB/s over all ranks, and in brackets the ratio to the best on the same processor");
  std::string header = fmt::format("  {:<8}", "");
  for (const models::Model& model : models)
    header += fmt::format("{:>17}", model.name + (model.processor == models::Processor::fallback ? "*" : ""));
  bench.log.line("{}", header);
  const int turns = edge < 40 ? 1 : 7;  // arrays so small serve only to check the answers
  for (const auto& [name, make] : models::problems())
    bench.log.line("{}", models::table_row(models, models::race_models(bench, models, name, make(edge), turns)));
  if (header.find('*') != std::string::npos) bench.log.line("  * fell back to the host");
}

}  // namespace tuisku
