#include "src/sim/dielectrics/media.hpp"

#include "physics/dielectric.hpp"

namespace tuisku {

Media::Media(const Problem& problem, const Bodies& bodies)
    : dielectrics_(problem.dielectrics),
      bodies_(bodies),
      mesh_(problem.mesh),
      surfaces_(bodies.tree.surfaces()),
      first_(int(bodies.set.names.size())) {}

int Media::at(const Real3& x) const {
  const Real3 place = mesh_.wrapped(x) * mesh_.h;
  int medium = vacuum;
  surfaces_.for_each_body({place, place}, [&](int body, const Surfaces& own) {
    if (medium != metal && std::binary_search(bodies_.solid.begin(), bodies_.solid.end(), body) &&
        own.encloses(body, place, mesh_.active()))
      medium = body < first_ ? metal : std::max(medium, body - first_);
  });
  return medium;
}

bool Media::may_be_near(const Real3& x) const {
  const Real3 place = mesh_.wrapped(x) * mesh_.h;
  bool found = false;
  surfaces_.for_each_body({place - mesh_.h, place + mesh_.h},
                          [&](int body, const Surfaces& /*own*/) { found = found || body >= first_; });
  return found;
}

std::vector<double> Media::permittivity_at_nodes(const Layout& layout) const {
  const Real3 active = mesh_.active(), nudge = active * Real3{1.0e-5, 1.3e-5, 1.7e-5};
  std::vector<double> values(layout.size(), 1);
  for_each_index(layout.box, [&](const Int3& node) {
    const Real3 x = to_real(node) * active + 0.5 * (Real3{1, 1, 1} - active);
    if (may_be_near(x)) values[layout(node)] = std::max(permittivity_of(at(x + nudge)), permittivity_of(at(x - nudge)));
  });
  return values;
}

double Media::permittivity_near(const Real3& x) const {
  double highest = 1;
  for (int side = 0; side < 6 && !dielectrics_.empty(); ++side) {
    Real3 probe = x;
    probe[side / 2] += 0.25 * inward(side) * mesh_.active()[side / 2];
    highest = std::max(highest, permittivity_of(at(probe)));
  }
  return highest;
}

// Along lines through the cell. Those along a surface would place it only as finely as they lie, so each axis counts by
// how often its lines cross one.
Media::Mixture Media::mixture_in(const Int3& cell) const {
  const Real3 centre = to_real(cell) + Real3{0.5, 0.5, 0.5};
  if (!may_be_near(centre)) return {};
  struct Sums {
    double length = 0, permittivity = 0, inverse = 0, in_dielectrics = 0, conductivity = 0;
  } all;
  const auto add = [&](int medium, double length) {
    if (medium == metal) return;
    const double own = permittivity_of(medium);
    all.length += length;
    all.permittivity += length * own;
    all.inverse += length / own;
    all.in_dielectrics += medium >= 0 ? length * own : 0;
    all.conductivity += medium >= 0 ? length * own * dielectrics_[medium].leak_rate : 0;
  };

  const Real3 middle = mesh_.wrapped(centre) * mesh_.h;
  const double radius = norm(mesh_.h * mesh_.active()) / 2;
  double crossings = 0;
  for (int a = 0; a < 3 && surfaces_.clearance(middle, radius) < radius; ++a) {
    if (mesh_.flat(a)) continue;
    Int3 lines{};
    for (int b = 0; b < 3; ++b) lines[b] = b == a || mesh_.flat(b) ? 1 : (mesh_.dimensions() == 3 ? 4 : 12);
    Real3 step{};
    step[a] = mesh_.h[a];
    std::vector<std::pair<Real3, double>> stretches;  // their middles and lengths
    for_each_index({{}, lines}, [&](const Int3& line) {
      Real3 start = middle + ((to_real(line) + Real3{0.5, 0.5, 0.5}) / to_real(lines) - Real3{0.5, 0.5, 0.5}) * mesh_.h;
      start[a] -= mesh_.h[a] / 2;
      for (double from = 0, to = 0; from < 1; from = to) {
        to = std::min(1.0, surfaces_.first_hit(start, step, from + 1e-6, 1 - 1e-6).t);
        stretches.emplace_back((start + (from + to) / 2 * step) / mesh_.h, to - from);
      }
    });
    const double own = double(stretches.size()) - double(product(lines));
    crossings += own;
    for (std::size_t n = 0; own > 0 && n < stretches.size(); ++n)
      add(at(stretches[n].first), own * stretches[n].second);
  }
  if (crossings == 0) add(at(centre), 1);
  if (all.length == 0) return {1, 1, 0, 0, false};
  return {all.permittivity / all.length, all.length / all.inverse,
          all.in_dielectrics > 0 ? all.conductivity / all.in_dielectrics : 0, all.conductivity / all.length};
}

// A cut cell would need the harmonic mean across its surface, and the plain one along it. It takes about the first, and
// gives what that lacks along the surface to the whole cells beside it. Across the surface those hardly notice.
// They make up its conductivity likewise.
Media::InCells Media::in_cells(const Block& block) const {
  const std::vector<double> none(block.layout.size());
  InCells found{none, none, none};
  if (block.cells.empty()) return found;
  const Int3 reach = cell_of(mesh_.active());
  const auto widened = [&](Box cells) {
    for (int a = 0; a < 3; ++a) {
      cells.low[a] -= mesh_.periodic(a) ? reach[a] : std::min(reach[a], cells.low[a]);
      cells.high[a] += mesh_.periodic(a) ? reach[a] : std::min(reach[a], mesh_.cells[a] - cells.high[a]);
    }
    return cells;
  };
  const Layout layout = Layout::of(widened(widened(block.cells)));
  std::vector<Mixture> mixtures;
  for_each_index(layout.box, [&](const Int3& cell) { mixtures.push_back(mixture_in(cell)); });

  for_each_index(widened(block.cells), [&](const Int3& cell) {
    const Mixture& own = mixtures[layout(cell)];
    std::vector<std::pair<Int3, double>> takers;
    double weights = 0, whole = 0;
    if (own.is_cut() && mesh_.dimensions() > 1)
      for_each_index(widened({cell, cell + Int3{1, 1, 1}}), [&](const Int3& other) {
        const Mixture& next = mixtures[layout(other)];
        if (!next.is_open || next.is_cut() || next.mean <= own.mean) return;
        const double weight = std::pow(dot(other - cell, other - cell), -4.0);
        takers.emplace_back(other, weight);
        weights += weight;
        whole += weight * next.mean;
      });
    const double kept = takers.empty() ? own.harmonic : cut_cell_permittivity(own.mean, own.harmonic, whole / weights);
    for (const auto& [other, weight] : takers) {
      if (!block.cells.contains(other)) continue;
      found.permittivity[block.layout(other)] += weight / weights * (own.mean - kept);
      found.conductivity[block.layout(other)] += weight / weights * (own.conductivity - own.leak_rate * kept);
    }
    if (!block.cells.contains(cell)) return;
    found.permittivity[block.layout(cell)] += kept;
    found.leak_rate[block.layout(cell)] = own.leak_rate;
    const bool is_alone = takers.empty() && mesh_.dimensions() > 1;
    found.conductivity[block.layout(cell)] += std::min(own.leak_rate * kept, is_alone ? own.conductivity : HUGE_VAL);
  });
  for (std::size_t n = 0; n < none.size(); ++n)  // a corner may be asked for more than it has
    found.conductivity[n] = std::max(found.conductivity[n], 0.1 * found.leak_rate[n] * found.permittivity[n]);
  return found;
}

}  // namespace tuisku
