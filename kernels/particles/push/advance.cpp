#include "kernels/particles/push/advance.hpp"

#if TUISKU_CPU_VARIANT
#include "kernels/particles/push/cpu_advance.hpp"
#else
#include "kernels/particles/push/team_advance.hpp"
#endif

namespace tuisku {

Schedule make_schedule(int tiles, int runs) {
  if (device_is_host) return {std::vector<Worker>(thread_count() > 1 ? runs * thread_count() : 1)};
  return {{}, 0, allocate<int>("tuisku::particles::is_done", tiles)};
}

void advance(const PassSetup& setup, const Pass& pass, const Store& store, Schedule& schedule, MoverBuffer& movers) {
  const NearSurfaces surfaces{setup.clearances};
  const auto with = [&](auto motion, auto near, auto gas) {
    return TilePass<decltype(motion), decltype(near), decltype(gas)>{setup.router,
                                                                     setup.layout,
                                                                     store,
                                                                     setup.species,
                                                                     pointer(pass.potential),
                                                                     pointer(setup.sums.pushed),
                                                                     pointer(setup.sums.kinetic),
                                                                     motion,
                                                                     near,
                                                                     gas};
  };
  const PassLauncher launcher{setup, pass, schedule, movers};
  if (pass.shift != 0) return launcher.shift(with(Shift{pass.shift}, surfaces, NoGas{}));
  dispatch(pass.kind, [&](auto implicit, auto magnetized) {
    constexpr bool i = decltype(implicit)::value, m = decltype(magnetized)::value;
    if constexpr (!m)
      if (const KickAndTurn<Kick<i, m>> turning{pass.magnetic_field}; turning.field.exists())
        return pass.gas.exists() ? launcher.push<Deposit<i, m>>(with(turning, surfaces, InGas{pass.gas}))
                                 : launcher.push<Deposit<i, m>>(with(turning, surfaces, NoGas{}));
    const KickAndMove<Kick<i, m>> motion;
    if (pass.gas.exists())
      launcher.push<Deposit<i, m>>(with(motion, surfaces, InGas{pass.gas}));
    else if (surfaces.depth > 0)
      launcher.push<Deposit<i, m>>(with(motion, surfaces, NoGas{}));
    else
      launcher.push<Deposit<i, m>>(with(motion, NoSurfaces{}, NoGas{}));
  });
}

}  // namespace tuisku
