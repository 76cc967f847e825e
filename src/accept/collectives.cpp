#include "kernels/grid/algebra.hpp"
#include "src/accept/stages.hpp"

namespace tuisku {
namespace {

/// One call at one size. Its values are whole numbers, which add exactly in any order.
struct Collective {
  std::vector<double> given, expected;
  std::function<void(const Vector&)> call;
  double bytes;  ///< that a rank contributes
};

Collective allreduce(const Communicator& comm, std::size_t doubles) {
  Collective sum{{}, {}, [&comm](const Vector& values) { comm.sum_each(values); }, 8.0 * double(doubles)};
  const double ranks = comm.size();
  for (std::size_t n = 0; n < doubles; ++n) {
    sum.given.push_back(double(n % 1021) + comm.rank());
    sum.expected.push_back(ranks * double(n % 1021) + ranks * (ranks - 1) / 2);
  }
  return sum;
}

Collective all_to_all(const Communicator& comm, std::size_t doubles) {
  const std::size_t half = doubles * comm.size();
  Collective swap{std::vector<double>(2 * half), std::vector<double>(2 * half),
                  [&comm](const Vector& values) { comm.all_to_all(values); }, 8.0 * double(half)};
  for (std::size_t n = 0; n < half; ++n) {
    const auto value = [&](std::size_t from, std::size_t to) {
      return double((from * comm.size() + to) * doubles + n % doubles);
    };
    swap.given[n] = swap.expected[n] = value(comm.rank(), n / doubles);
    swap.expected[half + n] = value(n / doubles, comm.rank());
  }
  return swap;
}

/// By message size. The speed is that of the largest, in the bytes that a rank contributes.
void time_by_size(Acceptance& test, const std::string& name, Collective (*make)(const Communicator&, std::size_t),
                  std::size_t most_doubles) {
  constexpr int turns = 10;
  const Communicator& comm = test.comm;
  std::vector<Findings::AtSize> sizes;
  bool wrong = false;
  double speed = 0;
  for (std::size_t doubles = 1; doubles <= most_doubles; doubles *= 32) {
    const Collective work = make(comm, doubles);
    const Vector given = to_device("tuisku::accept::given", work.given),
                 values = allocate<double>("tuisku::accept::values", given.size());
    double best = HUGE_VAL;
    for (int turn = 0; turn < turns; ++turn) {
      copy(given, values);
      wait_for_device();
      comm.barrier();
      const Kokkos::Timer timer;
      work.call(values);
      wait_for_device();
      best = std::min(best, comm.max(timer.seconds()));
    }
    wrong = wrong || to_host(values) != work.expected;
    sizes.push_back({8.0 * double(doubles), best});
    speed = 1e-9 * work.bytes / best;
  }
  test.findings.add(name, "GB/s", {{}, speed}).by_size = sizes;
  const std::vector<double> faults = comm.from_every_rank(double(wrong));
  const auto count = std::count(faults.begin(), faults.end(), 1.0);
  test.findings.check({"ranks with a wrong " + name, double(count), 0, 0});
  // One rank's wrong term spoils the sum on all, and says nothing of which it was.
  for (int rank = 0; rank < comm.size() && count < comm.size(); ++rank)
    if (faults[rank] > 0) test.findings.blame(rank, true, name + ": it received wrong values");
}

}  // namespace

void time_collectives(Acceptance& test) {
  constexpr std::size_t most_doubles = 1 << 20;  // of a rank
  const int ranks = test.comm.size();
  if (ranks == 1) return;
  time_by_size(test, "allreduce", &allreduce, most_doubles);
  time_by_size(test, "alltoall", &all_to_all, std::max<std::size_t>(1, most_doubles / ranks));
}

}  // namespace tuisku
