#include "kernels/grid/smoother.hpp"

#include "kernels/grid/level_tasks.hpp"

namespace tuisku {
namespace {

/// Calls act(constant). A host must know a switch to vectorise its loop, and a GPU's light kernels need not.
template <class Act>
void with_switch([[maybe_unused]] bool value, Act act) {
  if constexpr (device_is_host)
    value ? act(std::integral_constant<Switch, Switch::on>{}) : act(std::integral_constant<Switch, Switch::off>{});
  else
    act(std::integral_constant<Switch, Switch::at_run_time>{});
}

/// The most nodes for a thread that the region is deep enough for, and that leave the device enough threads.
[[maybe_unused]] int depth_for(const Layout& layout, const Region& region) {
  constexpr int least_share = 16;  // of the device's threads
  int depth = TunedParameters(Tunable::stencil, layout.size())[knob::nodes_per_thread];
  for (const Box& box : region.boxes) depth = box.empty() ? depth : std::min(depth, box.extent()[2]);
  return int(std::min<std::int64_t>(depth, region.size() * least_share / device_threads()));
}

template <class Body>
void launch_smoothing(const char* label, const Layout& layout, const Region& region, const Body& body) {
  if constexpr (!device_is_host) {
    const int depth = depth_for(layout, region);
    if (depth >= 8) return launch_on_nodes<8>(label, layout, region, body);
    if (depth >= 4) return launch_on_nodes<4>(label, layout, region, body);
  }
  launch_on_nodes(label, layout, region, body);
}

template <bool Cubes, Switch Sweeps>
void smooth(const char* label, const LevelSystem& system, const Region& region, float weight, const Array<float>& x,
            const Array<float>& y) {
  const Layout& layout = system.block.layout;
  const Laplacian<float> a(system.block, system.permittivity);
  const auto body = [&](auto kind) {
    return decltype(kind){{pointer(y)}, {a}, pointer(system.anchors), pointer(system.b), pointer(x), weight};
  };
  if (batch_on_nodes(layout, region, body(SmoothingBody<Cubes>{}))) return;
  if (system.anchors.size() > 0)
    launch_smoothing(label, layout, region, body(SmoothingBody<Cubes, Sweeps, Switch::on>{}));
  else
    launch_smoothing(label, layout, region, body(SmoothingBody<Cubes, Sweeps, Switch::off>{}));
}

}  // namespace

void first_sweep(const LevelSystem& system, float weight, const Array<float>& x) {
  first_sweep(1, {}, system, weight, x);
}

void first_sweep(double scale, const Array<double>& charge, const LevelSystem& system, float weight,
                 const Array<float>& x) {
  const LevelDiagonal diagonal{{system.block, system.permittivity}, pointer(system.anchors), weight};
  with_switch(charge.size() > 0, [&](auto converts) {
    with_switch(system.anchors.size() > 0, [&](auto anchored) {
      submit_on_nodes("tuisku::multigrid::first_sweep", system.block.layout, system.block.unknown,
                      FirstSweepBody<decltype(converts)::value, decltype(anchored)::value>{
                          {pointer(x)}, diagonal, pointer(system.b), pointer(charge), scale});
    });
  });
}

void sweep(const LevelSystem& system, const Region& region, float weight, const Array<float>& x,
           const Array<float>& y) {
  (has_cubes(system.block.mesh) ? smooth<true, Switch::on> : smooth<false, Switch::on>)("tuisku::multigrid::sweep",
                                                                                        system, region, weight, x, y);
}

void residual(const LevelSystem& system, const Region& region, const Array<float>& x, const Array<float>& r) {
  (has_cubes(system.block.mesh) ? smooth<true, Switch::off> : smooth<false, Switch::off>)("tuisku::multigrid::residual",
                                                                                          system, region, 0, x, r);
}

void set_permittivity(const Block& block, double weight, const Array<double>& strength,
                      const Array<float>& permittivity) {
  submit_on_nodes("tuisku::multigrid::permittivity", block.layout, block.cells,
                  PermittivityBody{{pointer(permittivity)}, weight / block.mesh.cell_volume(), pointer(strength)});
}

}  // namespace tuisku
