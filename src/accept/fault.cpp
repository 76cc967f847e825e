#include "src/accept/fault.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "kernels/dense/bits.hpp"
#include "src/base/failure.hpp"

namespace tuisku {
namespace {

namespace tools = Kokkos::Tools::Experimental;

/// Kokkos Kernels calls a vendor's library inside a region, which is then the only sign of that work.
struct Brake {
  static inline int depth = 0;
  static inline std::vector<bool> regions;
  static inline Kokkos::Timer timer;

  static void begin() {
    if (depth++ == 0) timer.reset();
  }

  static void end() {
    if (--depth > 0) return;
    Kokkos::fence();
    for (const double until = 2 * timer.seconds(); timer.seconds() < until;) continue;
  }

  static void apply() {
    tools::EventSet set{};
    set.begin_parallel_for = set.begin_parallel_reduce =
        set.begin_parallel_scan = [](const char*, std::uint32_t, std::uint64_t*) { begin(); };
    set.end_parallel_for = set.end_parallel_reduce = set.end_parallel_scan = [](std::uint64_t) { end(); };
    set.push_region = [](const char* name) {
      if (regions.emplace_back(std::string_view(name).rfind("KokkosBlas", 0) == 0)) begin();
    };
    set.pop_region = [] {
      if (regions.empty()) return;  // it was opened before the brake was applied
      if (regions.back()) end();
      regions.pop_back();
    };
    tools::set_callbacks(set);
  }
};

}  // namespace

Fault::Fault(const Communicator& comm, const std::string& text) : tools_(tools::get_callbacks()) {
  if (text.empty()) return;
  std::smatch parts;
  if (text.size() > 99 ||
      !std::regex_match(text, parts,
                        std::regex("slow:([0-9]{1,9})|flip:([0-9]{1,9})(:particles|:matrix|:checkpoint)?")))
    throw Failure(Status::error,
                  "--inject takes slow:RANK, flip:RANK, flip:RANK:particles, flip:RANK:matrix or flip:RANK:checkpoint");
  const int rank = std::stoi(parts.str(1) + parts.str(2));
  if (rank >= comm.size())
    throw Failure(Status::error,
                  fmt::format("--inject names rank {}, and the job's ranks are 0 to {}", rank, comm.size() - 1));
  if (rank != comm.rank()) return;
  const std::map<std::string, Place> places{{"", Place::screen},
                                            {":particles", Place::particles},
                                            {":matrix", Place::matrix},
                                            {":checkpoint", Place::checkpoint}};
  place_ = parts[1].matched ? Place::slow : places.at(parts[3]);
  if (place_ == Place::slow) Brake::apply();
}

Fault::~Fault() { tools::set_callbacks(tools_); }

void Fault::pass(Place place, void* data, std::size_t bit) {
  if (place != place_) return;
  flip_bit(data, bit);
  place_ = Place::none;
}

}  // namespace tuisku
