#include "kernels/summation.hpp"

namespace tuisku {
namespace {

/// Made on first use, and freed before Kokkos ends.
template <class T, class Make>
const T& until_finalize(Make make) {
  static std::unique_ptr<const T> held;
  if (!held) {
    held = std::make_unique<const T>(make());
    Kokkos::push_finalize_hook([] { held.reset(); });
  }
  return *held;
}

}  // namespace

const Sums& spare_sums() {
  constexpr int count = 8;
  return until_finalize<Sums>([] { return Sums("tuisku::sums::spare", count); });
}

#if !TUISKU_CPU_VARIANT
PartialSums partial_sums() {
  using Space = std::pair<Array<double>, Array<int>>;
  const int teams = device_threads() / (2 * device_team_size);
  const Space& space = until_finalize<Space>([=] {
    return Space{allocate<double>("tuisku::sums::partial", std::size_t(teams) * TeamTotals::most_sums),
                 zeros<int>("tuisku::sums::arrivals", teams)};
  });
  return {teams, space.first.data(), space.second.data()};
}
#endif

}  // namespace tuisku
