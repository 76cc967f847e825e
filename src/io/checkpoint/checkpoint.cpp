#include "src/io/checkpoint/checkpoint.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include "src/base/failure.hpp"
#include "src/io/checkpoint/checksum.hpp"
#include "src/io/files.hpp"

namespace tuisku {
namespace {

const std::string checksums = "checksums";

Json layout_of(const Communicator& comm, const Partition& partition) {
  Json layout{{"ranks", comm.size()}, {"blocks", partition.parts()}};
  if (partition.cuts() != even_cuts(partition.mesh().cells, partition.parts())) layout["cuts"] = partition.cuts();
  return layout;
}

std::array<std::string, particle_columns> column_names(const std::string& name) {
  return {name + ".x", name + ".y", name + ".z", name + ".vx", name + ".vy", name + ".vz"};
}

/// One of `ranks` even shares of a dataset. It is empty for any later rank.
Stretch share_of_dataset(int rank, std::int64_t ranks, std::int64_t total) {
  const auto before = [&](std::int64_t r) { return std::min(total, total / ranks * r + std::min(r, total % ranks)); };
  return {before(rank), before(rank + 1) - before(rank), total};
}

std::filesystem::path part_path(const std::filesystem::path& file, int group) {
  return parts_of(file) / fmt::format("{}.h5", group);
}

std::uint32_t attribute(const Handle& root, const char* name) {
  std::uint32_t value = 0;
  require_success(H5Aread(Handle(H5Aopen(root, name, H5P_DEFAULT)), H5T_NATIVE_UINT32, &value));
  return value;
}

Catalogue open_checkpoint(const Communicator& comm, const std::filesystem::path& file) {
  prepare_hdf5();
  std::uint32_t format = 0, parts = 0;
  try {
    comm.on_root([&] {
      const Handle root(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
      format = attribute(root, "format");
      if (format == checkpoint_format) parts = attribute(root, "parts");
    });
    for (std::uint32_t* value : {&format, &parts}) comm.broadcast_on_host(value, sizeof *value);
    std::vector files{file};
    for (int group = 0; group < int(parts); ++group) files.push_back(part_path(file, group));
    if (format <= checkpoint_format) return {comm, files};
  } catch (const Failure& failure) {
    throw DamagedCheckpoint(failure.what());
  }
  throw Failure(Status::error,
                fmt::format("{}: has format {}, and this release reads up to {}; use the release that wrote it",
                            file.string(), format, checkpoint_format));
}

}  // namespace

CheckpointWriter::CheckpointWriter(const Communicator& comm, const Partition& partition, int files)
    : file_(comm),
      files_(files),
      group_(int(std::int64_t{comm.rank()} * files / comm.size())),
      block_(partition.block(comm.rank())) {
  values_["layout"] = layout_of(comm, partition);
  if (files > 1) part_.emplace(comm.split(group_, comm.rank()));
}

void CheckpointWriter::place_among_parts(const std::string& name, const Stretch& own) {
  if (part_) part_->continues(name, file_.comm().sum_before(own.count) - own.first);
}

bool CheckpointWriter::lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) {
  add_lists(file_, name, count, own, values);
  return true;
}

bool CheckpointWriter::nodes(const std::string& name, const Array<double>& field) {
  add_nodes(file_, name, block_, field,
            [layout = block_.layout](const double* values, const Int3& node) { return values[layout(node)]; });
  return true;
}

bool CheckpointWriter::own(const std::string& name, const Array<double>& values) {
  place_among_parts(name, add_in_turn(bulk(), name, values));
  return true;
}

void CheckpointWriter::particles(const std::string& name, const Store& store, int species,
                                 const std::function<void(const Array<double>&)>& /*admit*/) {
  const Stretch own =
      add_particles(bulk(), column_names(name), ParticleList(store, species, 1), {{1, 1, 1}, {1, 1, 1}}, {});
  for (const std::string& column : column_names(name)) place_among_parts(column, own);
  add_by_rank(file_, name + ".by_rank", double(own.count));
}

std::uint64_t CheckpointWriter::write_part(const std::filesystem::path& file, bool collective) {
  const Communicator& comm = file_.comm();
  comm.on_root([&] { std::filesystem::create_directories(parts_of(file)); });
  std::uint64_t sum = 0;
  part_->fill([&sum](SlabWriter& writer) { sum = writer.checksum(); });
  std::string error;
  try {
    part_->write(part_path(file, group_), {collective, true});
  } catch (const Failure& failure) {
    error = failure.what();
  }
  comm.fail_together(error);
  return sum;
}

// The parts come first, so that a checkpoint is whole once it has its name.
void CheckpointWriter::write(const std::filesystem::path& file, const std::string& history, StoredRows stored,
                             bool collective) {
  const Communicator& comm = file_.comm();
  const std::string_view rows = std::string_view(history).substr(stored.bytes);
  comm.broadcast_on_host(&stored, sizeof stored);
  values_["stored_rows"] = {{"bytes", stored.bytes}, {"checksum", stored.checksum}};
  const std::uint64_t in_part = part_ ? write_part(file, collective) : 0;
  file_.attributes("/", {{"format", part_ ? checkpoint_format : checkpoint_format - 1}});
  if (part_) file_.attributes("/", {{"parts", std::uint32_t(files_)}});
  const std::string json = compact_json(values_);
  const Stretch share = share_of_dataset(comm.rank(), comm.size(), std::int64_t(json.size()));
  const Stretch text = Stretch::in_turn(comm, std::int64_t(rows.size()));
  file_.dataset("values", {share.total}, Element::byte);
  file_.dataset("history", {text.total}, Element::byte);
  file_.dataset(checksums, {comm.size()}, Element::count);
  file_.fill([&](SlabWriter& writer) {
    writer.write("values", share.slab(), json.data() + share.first);
    writer.write("history", text.slab(), rows.data());
    const std::uint64_t sum = writer.checksum() + in_part;
    writer.write(checksums, {{comm.rank()}, {1}}, &sum);
  });
  file_.write(file, {collective, true});
}

CheckpointReader::CheckpointReader(const Communicator& comm, Partition partition, bool keeps_cuts,
                                   std::filesystem::path file)
    : comm_(comm), partition_(std::move(partition)), path_(std::move(file)), stored_(open_checkpoint(comm, path_)) {
  std::uint64_t off = 0;
  std::string error;
  try {
    off = discrepancy();
  } catch (const std::runtime_error& failure) {
    error = failure.what();
  }
  if (error = comm.first_given(error); !error.empty()) throw DamagedCheckpoint(error);
  if (comm.sum(off) != 0) throw DamagedCheckpoint("its data do not match their checksum");
  std::string values;
  comm.on_root([&] { values = text("values"); });
  comm.broadcast(values);
  values_ = Json::parse(values);

  const Json layout = values_["layout"];
  if (keeps_cuts && layout.contains("cuts") && layout["blocks"] == Json(partition_.parts())) {
    const Cuts cuts = layout["cuts"];
    // A deck with other cells is refused later, with a message.
    if (Int3{cuts[0].back(), cuts[1].back(), cuts[2].back()} == partition_.mesh().cells)
      partition_ = {partition_.mesh(), cuts};
  }
  same_layout_ = layout == layout_of(comm, partition_);
  if (values_.contains("stored_rows")) find_stored_rows();
}

void CheckpointReader::find_stored_rows() {
  const StoredRows rows{values_["stored_rows"]["bytes"], values_["stored_rows"]["checksum"]};
  const std::filesystem::path store = path_.parent_path() / RowStore::name;
  std::optional<std::string> found;
  if (comm_.is_root()) {
    found = read_rows(store, rows);
    store_damaged_ = !found;
    // The checkpoints share the store, so without a second copy one bad byte there would lose them all.
    if (!found) found = read_rows(path_.parent_path().parent_path() / "history.csv", rows);
  }
  if (comm_.max(int(found.has_value())) == 0)
    throw DamagedCheckpoint(fmt::format("its earlier rows are whole neither in {} nor in history.csv", store.string()));
  stored_rows_ = std::move(found).value_or("");
}

std::uint64_t CheckpointReader::discrepancy() const {
  if (!stored_.shape(checksums)) throw std::runtime_error("it has no checksums");

  std::uint64_t sum = 0;
  for (const std::string& name : stored_.names()) {
    // Shares are whole rows along the first axis, read a megabyte or so at a time.
    const Extents whole = *stored_.shape(name);
    if (elements_in(whole) == 0) continue;
    const Stretch share = share_of_dataset(comm_.rank(), comm_.size(), whole.at(0));
    const std::int64_t row = elements_in(whole) / whole[0], rows = ceil_div<std::int64_t>(1 << 17, row);
    for (std::int64_t first = share.first; first < share.first + share.count; first += rows) {
      Slab slab{Extents(whole.size()), whole};
      slab.start[0] = first;
      slab.count[0] = std::min(rows, share.first + share.count - first);
      const auto load = [&](auto element) {
        std::vector<decltype(element)> values(elements_in(slab.count));
        stored_.read(name, slab, values.data());
        return values;
      };
      const auto add = [&](const auto& values) { sum += checksum(name, first * row, values.data(), values.size()); };
      if (name == checksums)
        for (const std::uint64_t stored : load(std::uint64_t{})) sum -= stored;
      else if (name == "values" || name == "history")
        add(load(char{}));
      else
        add(load(double{}));
    }
  }
  return sum;
}

std::string CheckpointReader::text(const std::string& name) const {
  const Extents length = stored_.shape(name).value();
  std::string bytes(length[0], '\0');
  stored_.read(name, {{0}, length}, bytes.data());
  return bytes;
}

std::string CheckpointReader::history() const { return comm_.is_root() ? stored_rows_ + text("history") : ""; }

bool CheckpointReader::lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) {
  if (stored_.shape(name) != Extents{count * own.total}) return false;
  for (int n = 0; n < count; ++n)
    stored_.read(name, {{n * own.total + own.first}, {own.count}}, values.data() + n * own.count);
  return true;
}

bool CheckpointReader::nodes(const std::string& name, const Array<double>& field) {
  const Block block = partition_.block(comm_.rank());
  if (stored_.shape(name) != node_shape(block.mesh)) return false;
  std::vector<double> slab(block.owned.size()), values(field.size());
  stored_.read(name, owned_slab(block), slab.data());
  const double* next = slab.data();
  for_each_owned(block, [&](const Int3& node) { values[block.layout(node)] = *next++; });
  copy_to_device(field, values);
  return true;
}

bool CheckpointReader::own(const std::string& name, const Array<double>& values) {
  const Stretch stretch = Stretch::in_turn(comm_, std::int64_t(values.size()));
  if (!same_layout_ || stored_.shape(name) != Extents{stretch.total}) return false;
  const Batches batches(comm_, stretch);
  for (std::int64_t n = 0; n < batches.count(); ++n) {
    std::vector<double> batch(batches[n].count);
    stored_.read(name, batches[n].slab(), batch.data());
    copy_to_device(slice(values, batches[n].first - stretch.first, batch.size()), batch);
  }
  return true;
}

void CheckpointReader::particles(const std::string& name, const Store& /*store*/, int /*species*/,
                                 const std::function<void(const Array<double>&)>& admit) {
  const auto names = column_names(name);
  // A rank without cells has no neighbour to hand particles to.
  Stretch stretch = share_of_dataset(comm_.rank(), product(partition_.parts()), stored_.shape(names[0]).value()[0]);
  if (same_layout_) {
    double count = 0;
    stored_.read(name + ".by_rank", {{comm_.rank()}, {1}}, &count);
    stretch = Stretch::in_turn(comm_, std::int64_t(count));
  }
  const Batches batches(comm_, stretch);
  for (std::int64_t n = 0; n < batches.count(); ++n) {
    std::vector<double> columns(particle_columns * batches[n].count);
    for (int c = 0; c < particle_columns; ++c)
      stored_.read(names[c], batches[n].slab(), columns.data() + c * batches[n].count);
    admit(to_device("tuisku::listing::columns", columns));
  }
}

std::filesystem::path checkpoint_path(const std::filesystem::path& directory, std::int64_t step) {
  return checkpoint_folder(directory) / fmt::format("step_{}.h5", step);
}

std::vector<std::filesystem::path> checkpoints_in(const Communicator& comm, const std::filesystem::path& directory) {
  std::string steps;
  comm.on_root([&] { steps = Json(numbered_files(checkpoint_folder(directory), "step_", ".h5")).dump(); });
  comm.broadcast(steps);
  std::vector<std::filesystem::path> files;
  for (const Json& step : Json::parse(steps)) files.insert(files.begin(), checkpoint_path(directory, step));
  return files;
}

}  // namespace tuisku
