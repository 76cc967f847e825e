#include "src/sim/particles/thinning.hpp"

#include "kernels/particles/store/listing.hpp"

namespace tuisku {
namespace {

struct Spread {
  Real3 mean{};
  double variance = 0;

  explicit Spread(const std::vector<Particle>& particles) {
    const double share = 1 / double(particles.size());
    for (const Particle& particle : particles) mean = mean + share * particle.v;
    for (const Particle& particle : particles) variance += share * dot(particle.v - mean, particle.v - mean);
  }
};

}  // namespace

// One of each two that are next to each other in energy stays, which keeps a distribution's tail. Little is then left
// for the shift and the stretch of the velocities to make up.
void thin_cell(std::vector<Particle>& particles, Random random) {
  const auto key = [](const Particle& particle) {
    return std::tuple(float(dot(particle.v, particle.v)), particle.x, particle.v);
  };
  std::sort(particles.begin(), particles.end(), [&](const Particle& a, const Particle& b) { return key(a) < key(b); });
  const Spread before(particles);
  std::vector<Particle> kept;
  // Of an odd number, the slowest or the fastest has no partner.
  const auto size = std::ptrdiff_t(particles.size());
  for (std::ptrdiff_t first = size % 2 == 1 && random.uniform() < 0.5 ? -1 : 0; first < size; first += 2)
    if (const std::ptrdiff_t n = first + int(random.uniform() < 0.5); n >= 0 && n < size) kept.push_back(particles[n]);
  particles = kept;
  if (particles.size() < 2) return;  // one cannot keep both, and is right in the mean
  const Spread after(particles);
  const double stretch = after.variance > 1e-12 * before.variance ? std::sqrt(before.variance / after.variance) : 1;
  for (Particle& particle : particles) particle.v = before.mean + stretch * (particle.v - after.mean);
}

void Thinning::particles(const std::string& name, const Store& store, int species,
                         const std::function<void(const Array<double>&)>& admit) {
  constexpr std::int64_t batches = 32;
  std::deque<std::vector<double>>& held = batches_[name];
  if (reading()) {
    for (; !held.empty(); held.pop_front()) admit(to_device("tuisku::listing::columns", held.front()));
    return;
  }
  values_.erase("counts");  // the census begins anew
  const ParticleList list(store, species, 1);
  const std::vector<int> counts = to_host(store.count);
  std::int64_t first = 0;
  for (int batch = 1, tile = 0; batch <= batches; ++batch) {
    std::int64_t count = 0;
    for (; first + count < list.size() * batch / batches; ++tile) count += counts[store.bin(tile, species)];
    const Array<double> listed = allocate<double>("tuisku::listing::columns", particle_columns * count);
    list.copy(std::exchange(first, first + count), count, {{1, 1, 1}, {1, 1, 1}}, {}, listed);
    const std::vector<double> columns = to_host(listed);
    std::map<std::int64_t, std::vector<Particle>> by_cell;
    for (std::int64_t n = 0; n < count; ++n) {
      const auto triple = [&](int c) {
        return Real3{columns[c * count + n], columns[(c + 1) * count + n], columns[(c + 2) * count + n]};
      };
      by_cell[ravel(cell_of(triple(0)), cells_)].push_back({triple(0), triple(3)});
    }
    for (auto& [cell, own] : by_cell) thin_cell(own, random_.branch(species).branch(cell));
    std::vector<double>& kept = held.emplace_back();
    for (int c = 0; c < particle_columns; ++c)
      for (const auto& [cell, own] : by_cell)
        for (const Particle& particle : own) kept.push_back(c < 3 ? particle.x[c] : particle.v[c - 3]);
  }
}

}  // namespace tuisku
