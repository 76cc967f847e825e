#include "src/sim/particles/wire_fields.hpp"

#include <set>

#include "src/solver/conductors/green_table.hpp"

namespace tuisku {
namespace {

/// The cells whose corners a layout has.
Box cells_of(const Layout& layout) {
  Box cells = layout.box;
  for (int a = 0; a < 3; ++a) cells.high[a] -= int(layout.stride[a] != 0);
  return cells;
}

/// Gathers the tables on the host, wire by wire.
class WireTables {
 public:
  WireTables(const Problem& problem, const Bodies& bodies, const Layout& layout)
      : problem_(problem),
        bodies_(bodies),
        mesh_(problem.mesh),
        layout_(layout),
        green_(problem.lattice.unit_cell(problem.mesh)) {
    for (const Wire& wire : bodies.wires) add(wire);
  }

  std::multimap<int, NearbyWire> by_cell;
  std::vector<WireShape> shapes;
  std::vector<WireStation> stations;
  std::vector<Real3> points;
  int line_charges = 0;

 private:
  void add(const Wire& wire) {
    const WireShape& shape = shapes.emplace_back(wire.shape(problem_.numerics.sheath.wire_depth));
    Wire::OnGrid on_grid(wire, shape, green_.green);
    const Int3 period = problem_.lattice.period(mesh_);
    const Box cells = cells_of(layout_);
    const Bounds bounds = wire.bounds();
    Box copies{{}, problem_.lattice.count};
    for (int a = 0; a < 3; ++a) {
      if (mesh_.flat(a)) continue;
      const double length = period[a] * mesh_.h[a];
      const int low = int(std::ceil((cells.low[a] * mesh_.h[a] - bounds.high[a] - shape.reach) / length)),
                high = int(std::floor((cells.high[a] * mesh_.h[a] - bounds.low[a] + shape.reach) / length)) + 1;
      copies.low[a] = mesh_.periodic(a) ? low : std::max(low, 0);
      copies.high[a] = mesh_.periodic(a) ? high : std::min(high, copies.high[a]);
    }
    for_each_index(copies, [&](const Int3& copy) {
      // A wire that runs from seam to seam has the field of an endless one, so each image keeps to its own box.
      Box own = cells;
      for (int a = 0; a < 3; ++a) {
        if (!wire.spans(a)) continue;
        own.low[a] = std::max(own.low[a], copy[a] * period[a]);
        own.high[a] = std::min(own.high[a], (copy[a] + 1) * period[a]);
      }
      add_copy(wire, on_grid, copy * period, own);
    });
  }

  void add_copy(const Wire& wire, Wire::OnGrid& on_grid, const Int3& shift, const Box& cells) {
    const WireShape& shape = shapes.back();
    const double radius = shape.reach + norm(mesh_.h * mesh_.active()) / 2;  // from a cell's centre
    std::set<Int3> near;
    for (int station = 0; station < shape.stations; ++station) {
      const Real3 middle = wire.middle_of(station) / mesh_.h + to_real(shift);
      Box around{};
      for (int a = 0; a < 3; ++a) {
        const double half = (radius + WireFields::margin / 2 * mesh_.longest_edge()) / mesh_.h[a];
        around.low[a] = std::max(cells.low[a], int(std::floor(middle[a] - half)));
        around.high[a] = std::min(cells.high[a], int(std::ceil(middle[a] + half)));
      }
      for_each_index(around, [&](const Int3& cell) {
        if (norm(shape.offset((to_real(cell - shift) + Real3{0.5, 0.5, 0.5}) * mesh_.h - wire.start())) < radius)
          near.insert(cell);
      });
      if (!around.empty()) add_station(on_grid.station(station), line_charges + station, shift);
    }
    for (const Int3& cell : near) {
      NearbyWire nearby{wire.start() - to_real(cell - shift) * mesh_.h, {}, int(shapes.size()) - 1, line_charges};
      for (int k = 0; k < 8; ++k) nearby.grid[k] = on_grid.potential(cell - shift + corner_offset(k));
      to_coefficients(nearby.grid.data());
      by_cell.emplace(layout_(cell), nearby);
    }
    line_charges += shape.stations;
  }

  /// Unless a point of it lies outside the layout, where no particle of this rank needs it.
  void add_station(const Wire::Station& station, int number, const Int3& shift) {
    const WireShape& shape = shapes.back();
    std::vector<Real3> ring;
    double motion = 0;
    for (const Real3& x : station.ring) {
      const Real3& place = ring.emplace_back(x + to_real(shift));
      if (!cells_of(layout_).contains(cell_of({std::floor(place[0]), std::floor(place[1]), std::floor(place[2])})))
        return;
      if (!bodies_.motion.empty()) motion += bodies_.motion[shape.conductor](x);
    }
    stations.push_back({number, shape.conductor, int(points.size()), int(ring.size()), motion,
                        shape.stations / (station.z * shape.length)});
    points.insert(points.end(), ring.begin(), ring.end());
  }

  const Problem& problem_;
  const Bodies& bodies_;
  Mesh mesh_;
  Layout layout_;
  HostGreenTable green_;
};

}  // namespace

WireFields::WireFields(const Problem& problem, const Bodies& bodies, const Layout& layout)
    : layout_(layout),
      h_(problem.mesh.h),
      plasma_potential_(problem.plasma_potential.value_or(0)),
      rules_(to_device("tuisku::wires::rules", problem.numerics.sheath.bound_rules)) {
  const WireTables tables(problem, bodies, layout);
  std::vector<int> first(layout.size() + 1);
  std::vector<NearbyWire> nearby;
  for (const auto& [cell, wire] : tables.by_cell) {
    ++first[cell + 1];
    nearby.push_back(wire);
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  first_ = to_device("tuisku::wires::first", first);
  nearby_ = to_device("tuisku::wires::nearby", nearby);
  shapes_ = to_device("tuisku::wires::shapes", tables.shapes);
  stations_ = to_device("tuisku::wires::stations", tables.stations);
  points_ = to_device("tuisku::wires::points", tables.points);
  charges_ = zeros<double>("tuisku::wires::charges", tables.line_charges);
}

}  // namespace tuisku
