// A GPU's launch for a pass.
#pragma once

#include "kernels/particles/push/team_pass.hpp"

namespace tuisku {

struct PassLauncher {
  const PassSetup& setup;
  const Pass& pass;
  Schedule& schedule;
  MoverBuffer& movers;

  template <class Sum, class TileWork>
  void push(const TileWork& work) const {
    if constexpr (TileWork::turns) {
      launch_teams<Sum, false, 1>(work);
    } else {
      const bool two = setup.pages_per_thread == 2;
      if constexpr (!Sum::kind.magnetized)
        if (pass.deposits(setup.sums)) two ? launch_teams<Sum, true, 2>(work) : launch_teams<Sum, true, 1>(work);
      if (!pass.deposits(setup.sums)) two ? launch_teams<Sum, false, 2>(work) : launch_teams<Sum, false, 1>(work);
    }
  }

  template <class TileWork>
  void shift(const TileWork& work) const {
    launch_teams<Deposit<false, false>, false, 1>(work);
  }

  template <class Sum, bool Deposits, int Pages, class TileWork>
  void launch_teams(const TileWork& work) const {
    using Kernel = TeamPass<TileWork, Sum, Deposits, Pages>;
    launch("tuisku::particles::advance",
           teams_of<tile_threads, typename Kernel::Scratch, Kernel::resident>(work.router.tiling.tiles()),
           Kernel{work, slots_for_leavers(movers), follow_list(movers, Count::to_follow),
                  reinterpret_cast<double*>(setup.sums.values.data()), schedule.is_done.data(), pass.resumes});
  }
};

}  // namespace tuisku
