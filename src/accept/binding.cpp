#include "src/accept/binding.hpp"

#include <fmt/format.h>
#include <sched.h>

#include "src/accept/stages.hpp"

namespace tuisku {
namespace {

/// Of all its threads, since OpenMP may have bound the first to one core.
Binding own_binding(int rank) {
  Binding own{rank, {}, device_is_host ? 0 : std::hash<std::string>()(device_name())};
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    cpu_set_t cores;
    if (sched_getaffinity(std::stoi(thread.path().filename()), sizeof cores, &cores) != 0) continue;
    for (std::size_t core = 0; core < own.cores.size(); ++core)
      if (CPU_ISSET(core, &cores)) own.cores.set(core);
  }
  return own;
}

}  // namespace

std::map<int, std::string> binding_faults(const std::vector<Binding>& of_node) {
  std::map<int, std::string> faults;
  for (const Binding& own : of_node) {
    std::vector<int> within;
    for (const Binding& other : of_node) {
      if (other.rank == own.rank) continue;
      if (own.device != 0 && other.device == own.device)
        faults.emplace(own.rank, fmt::format("binding: it shares its GPU with rank {}", other.rank));
      if ((other.cores & ~own.cores).none()) within.push_back(other.rank);
    }
    if (const std::size_t cores = own.cores.count(); cores > 0 && within.size() >= cores)
      faults.emplace(own.rank, fmt::format("binding: it shares {} with rank{} {}",
                                           cores == 1 ? "one core" : fmt::format("{} cores", cores),
                                           within.size() == 1 ? "" : "s", fmt::join(within, ", ")));
  }
  return faults;
}

void check_binding(Acceptance& test) {
  const Communicator& comm = test.comm;
  std::map<int, std::string> faults = binding_faults(comm.node().all_gather(std::vector{own_binding(comm.rank())}));
  const std::vector<std::string> details = comm.from_every_rank(faults[comm.rank()]);
  for (int rank = 0; rank < comm.size(); ++rank)
    if (!details[rank].empty()) test.findings.blame(rank, false, details[rank]);
  test.findings.badly_bound = comm.sum(int(!faults[comm.rank()].empty()));
}

}  // namespace tuisku
