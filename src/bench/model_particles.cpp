// The problems of the particle kernels.
#include "src/bench/model_data.hpp"

namespace tuisku::models {
namespace {

constexpr Species test_species{-0.75, 1.5, {0.01, -0.02, 0.03}, {}};
constexpr Real3 test_h{1, 1.25, 2}, test_inverse_h = Real3{1, 1, 1} / test_h;

/// Particles at random places in their tiles.
struct Cloud {
  Particles layout;
  HostArray pages;

  explicit Cloud(int edge) : layout{ceil_div(edge, 8 * Particles::edge), nullptr} {
    pages = tabulate(6 * count(), [&](std::int64_t i) {
      const int field = field_of(i), tile = int(i / (6 * Particles::per_tile));
      return field < 3 ? layout.corner(tile)[field] + Particles::edge * (1 - 1e-9) * noise(1, i) : noise(1, i) - 0.5;
    });
    layout.pages = pages.data();
  }
  [[nodiscard]] std::int64_t count() const { return std::int64_t{layout.tiles()} * Particles::per_tile; }
  static int field_of(std::int64_t i) { return int(i / Particles::page % 6); }
};

Deposition deposition(int tiles_per_edge, double* pages, double* sums) {
  return {{tiles_per_edge, pages}, test_species, Deposition::Sum(test_species), sums};
}

void add_to_sums(const Deposition& d, int tile, const Particle& particle) {
  const double q = test_species.charge, w = q * q / test_species.mass;
  const Int3 cell = cell_of(particle.x);
  const Real3 place = particle.x - to_real(cell);
  double* to = d.sums_of(tile, int(ravel(cell - d.corner(tile), {Particles::edge, Particles::edge, 0})));
  for (int c = 0; c < 4; ++c) {
    const double p = c < 3 ? place[c] : 1, a = c < 3 ? place[next_axis(c)] : 1, b = c < 3 ? place[previous_axis(c)] : 1,
                 j = c < 3 ? q * (particle.v[c] + test_species.half_kick[c]) : 0, s = a * b;
    const double terms[]{j, j * a, j * b, j * s, w * p, w * s, w * s * a, w * s * b, w * s * s, w * p * p};
    for (int slot = 0; slot < Deposition::Sum::slots; ++slot) to[4 * slot + c] += terms[slot];
  }
}

/// Of the sums, with room for so many more numbers.
HostArray used_sums(const Deposition& d, std::size_t more = 0) {
  const std::int64_t size = std::int64_t{d.tiles()} * Deposition::tile_doubles;
  return tabulate(size + more, [&](std::int64_t i) {
    return i < size && Deposition::is_used(int(i % Deposition::cell_doubles)) ? d.sums[i] : 0;
  });
}

/// How a pass's arrays follow one another in one array of doubles. The first two are put back before each call.
struct PassArrays {
  static constexpr std::size_t line = 8;

  int tiles_per_edge;
  std::size_t tiles = std::size_t(Particles{tiles_per_edge, nullptr}.tiles()), particles = tiles * Push::per_tile;
  std::size_t most_movers = particles / 2, count = 6 * particles, sums = count + line,
              movers = sums + tiles * Push::tile_doubles, routes = movers + 6 * most_movers,
              kept = routes + most_movers / 2, size = kept + tiles;

  [[nodiscard]] Push in(double* array, const double* potential) const {
    const auto integers = [=](std::size_t first) { return reinterpret_cast<int*>(array + first); };
    return {deposition(tiles_per_edge, array, array + sums),
            test_h,
            {test_species, test_inverse_h},
            potential,
            array + movers,
            integers(routes),
            integers(kept),
            integers(count)};
  }

  /// The cells' sums. Then, of each tile's stayers and of the movers on each route, the count and the sum of each
  /// coordinate.
  [[nodiscard]] HostArray digest(const HostArray& answer) const {
    const Push p = in(answer.data(), nullptr);
    HostArray found = used_sums(p, 7 * (2 * tiles + 1));
    const auto add = [&](std::size_t group, const Particle& particle) {
      double* to = &found(tiles * Push::tile_doubles + 7 * std::min(group, 2 * tiles));
      for (int a = 0; a < 3; ++a) to[a] += particle.x[a] / Push::cells, to[3 + a] += particle.v[a];
      to[6] += 1;
    };
    for (std::size_t tile = 0; tile < tiles; ++tile)
      for (int n = 0; n < std::min(p.kept[tile], int{Push::per_tile}); ++n) add(tile, p.get(Push::index(int(tile), n)));
    for (std::size_t n = 0; n < std::min<std::size_t>(*p.mover_count, most_movers); ++n) {
      const double* at = p.movers + 6 * n;
      add(p.routes[n] == Push::to_follow ? 2 * tiles : tiles + p.routes[n],
          {{at[0], at[1], at[2]}, {at[3], at[4], at[5]}});
    }
    return found;
  }
};

Particle pushed(Particle particle, const HostArray& potential, const Int3& nodes) {
  const Int3 cell = cell_of(particle.x);
  const Real3 p = particle.x - to_real(cell);
  for (int a = 0; a < 3; ++a) {
    double slope = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 e = corner_offset(corner);
      const auto shape = [&](int b) { return e[b] == 1 ? p[b] : 1 - p[b]; };
      slope += potential(ravel(cell + e, nodes)) * (2 * e[a] - 1) * shape(next_axis(a)) * shape(previous_axis(a));
    }
    particle.v[a] += 2 * test_species.half_kick[a] - test_species.charge / test_species.mass * slope / test_h[a];
    particle.x[a] += particle.v[a] / test_h[a];
  }
  return particle;
}

void pass_plainly(const Particles& start, const HostArray& potential, const Push& p) {
  const int n = p.tiles_per_edge, side = n * Push::edge;
  for (int tile = 0; tile < p.tiles(); ++tile) {
    for (int i = 0; i < Push::per_tile; ++i) {
      const Particle before = start.get(Push::index(tile, i)),
                     after = pushed(before, potential, {side + 1, side + 1, side + 1});
      const bool in_box = std::all_of(after.x.begin(), after.x.end(), [=](double x) { return x >= 0 && x < side; });
      const int route = in_box ? int(ravel(cell_of((1.0 / Push::edge) * after.x), {n, n, n})) : Push::to_follow;
      if (route == tile) {
        Push::put(after, p.pages + Push::index(tile, p.kept[tile]++), Push::page);
        add_to_sums(p, tile, after);
      } else {
        Push::put({in_box ? after.x : before.x, after.v}, p.movers + 6 * std::int64_t{*p.mover_count}, 1);
        p.routes[(*p.mover_count)++] = route;
      }
    }
  }
}

HostArray zero_array(std::size_t size) {
  return tabulate(size, [](std::int64_t /*index*/) { return 0; });
}

}  // namespace

Problem push_problem(int edge) {
  const Cloud cloud(edge);
  const PassArrays arrays{cloud.layout.tiles_per_edge};
  const HostArray potential = noise_array(2, std::size_t(std::pow(arrays.tiles_per_edge * Push::edge + 1, 3)), 0);
  const HostArray start = tabulate(arrays.sums, [&](std::size_t i) { return i < arrays.count ? cloud.pages(i) : 0; });
  const HostArray plain = zero_array(arrays.size);
  pass_plainly(cloud.layout, potential, arrays.in(plain.data(), nullptr));
  return {cloud.count(),
          8.0 * double(2 * cloud.pages.size() + arrays.tiles * Push::tile_doubles),
          {start, potential},
          arrays.digest(plain),
          [=](Port& port, const Addresses& at) { port.push(arrays.in(at[2], at[1])); },
          false,
          [=](Port& port, const Addresses& at) {
            port.copy({std::int64_t(arrays.sums), 0, at[0], at[0], at[2]});
          },
          [=](Port& port, const Addresses& at) { port.hand_in(arrays.in(at[2], at[1])); },
          arrays.size,
          [=](const HostArray& answer) { return arrays.digest(answer); }};
}

Problem deposit_problem(int edge) {
  const Cloud cloud(edge);
  const int tiles = cloud.layout.tiles_per_edge;
  const HostArray sums = zero_array(std::size_t(cloud.layout.tiles()) * Deposition::tile_doubles);
  const Deposition plain = deposition(tiles, cloud.pages.data(), sums.data());
  launch("tuisku::models::reference", HostRange(0, plain.tiles()), [&](int tile) {
    for (int n = 0; n < Particles::per_tile; ++n) add_to_sums(plain, tile, plain.get(Particles::index(tile, n)));
  });
  const auto call = [=](Port& port, const Addresses& at) { port.deposit(deposition(tiles, at[0], at[1])); };
  Problem problem{cloud.count(), 8.0 * double(cloud.pages.size() + sums.size()), {cloud.pages}, used_sums(plain), call};
  problem.digest = [=](const HostArray& answer) { return used_sums(deposition(tiles, nullptr, answer.data())); };
  return problem;
}

}  // namespace tuisku::models
