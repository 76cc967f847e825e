#include "src/io/hdf5/datasets.hpp"

namespace tuisku {

Extents node_shape(const Mesh& mesh) { return {mesh.nodes(0), mesh.nodes(1), mesh.nodes(2)}; }

Slab owned_slab(const Block& block) {
  const Int3 low = block.owned.low, extent = block.owned.extent();
  return {{low.begin(), low.end()}, {extent.begin(), extent.end()}};
}

Stretch Stretch::in_turn(const Communicator& comm, std::int64_t count) {
  return {comm.sum_before(count), count, comm.sum(count)};
}

Batches::Batches(const Communicator& comm, const Stretch& whole)
    : whole_(whole),
      length_(std::clamp<std::int64_t>(comm.max(whole.count) / 32, 1 << 14, 1 << 20)),
      count_(comm.max(ceil_div(whole.count, length_))) {}

Stretch Batches::operator[](std::int64_t n) const {
  const std::int64_t done = std::min(n * length_, whole_.count);
  return {whole_.first + done, std::min(length_, whole_.count - done), whole_.total};
}

void add_lists(SharedFile& file, const std::string& path, int count, const Stretch& own, std::vector<double> values) {
  file.dataset(path, {count * own.total});
  file.fill([=, values = std::move(values)](SlabWriter& writer) {
    for (int n = 0; n < count; ++n)
      writer.write(path, {{n * own.total + own.first}, {own.count}}, values.data() + n * own.count);
  });
}

Stretch add_in_turn(SharedFile& file, const std::string& path, const Array<double>& values) {
  const Stretch own = Stretch::in_turn(file.comm(), std::int64_t(values.size()));
  const Batches batches(file.comm(), own);
  file.dataset(path, {own.total});
  file.fill([=](SlabWriter& writer) {
    for (std::int64_t n = 0; n < batches.count(); ++n)
      writer.write(path, batches[n].slab(),
                   on_host(slice(values, batches[n].first - own.first, batches[n].count)).data());
  });
  return own;
}

Stretch add_particles(SharedFile& file, const std::array<std::string, particle_columns>& paths,
                      const ParticleList& list, const Particle& scale, const Particle& offset) {
  const Stretch own = Stretch::in_turn(file.comm(), list.size());
  const Batches batches(file.comm(), own);
  for (const std::string& path : paths) file.dataset(path, {own.total});
  file.fill([=](SlabWriter& writer) {
    const Array<double> buffer = allocate<double>("tuisku::listing::columns", particle_columns * batches.longest());
    for (std::int64_t n = 0; n < batches.count(); ++n) {
      const Stretch batch = batches[n];
      list.copy(batch.first - own.first, batch.count, scale, offset, buffer);
      const auto columns = on_host(buffer);
      for (int c = 0; c < particle_columns; ++c) writer.write(paths[c], batch.slab(), columns.data() + c * batch.count);
    }
  });
  return own;
}

}  // namespace tuisku
