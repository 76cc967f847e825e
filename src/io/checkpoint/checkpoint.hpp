// One checkpoint: an HDF5 file of flat datasets, with a format version and checksums. The bulk of it may lie in parts,
// one for each group of ranks. docs/output.md has the format.
#pragma once

#include <optional>

#include "src/comm/partition.hpp"
#include "src/io/checkpoint/archive.hpp"
#include "src/io/checkpoint/row_store.hpp"
#include "src/io/hdf5/catalogue.hpp"
#include "src/io/hdf5/datasets.hpp"

namespace tuisku {

/// Of a checkpoint in parts. One in a single file has the format before this one.
inline constexpr std::uint32_t checkpoint_format = 3;

/// Holds on to the arrays that it is given, which must not change until `write`.
class CheckpointWriter : public Archive {
 public:
  CheckpointWriter(const Communicator& comm, const Partition& partition, int files);

  [[nodiscard]] bool reading() const override { return false; }
  bool lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) override;
  bool nodes(const std::string& name, const Array<double>& field) override;
  bool own(const std::string& name, const Array<double>& values) override;
  void particles(const std::string& name, const Store& store, int species,
                 const std::function<void(const Array<double>&)>& admit) override;

  /// `history` and `stored` are the root's. The file holds the part of the history that is not stored.
  void write(const std::filesystem::path& file, const std::string& history, StoredRows stored, bool collective);

 private:
  /// The file of the datasets in which each rank's values follow those of the rank before.
  SharedFile& bulk() { return part_ ? *part_ : file_; }
  /// Takes this rank's stretch of such a dataset within its group.
  void place_among_parts(const std::string& name, const Stretch& own);
  /// Returns the checksum of what this rank wrote.
  std::uint64_t write_part(const std::filesystem::path& file, bool collective);

  SharedFile file_;
  int files_, group_;
  std::optional<SharedFile> part_;
  Block block_;
};

/// Thrown on all ranks at once.
struct DamagedCheckpoint : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class CheckpointReader : public Archive {
 public:
  /// Reads the whole file once, to test it. Throws a DamagedCheckpoint, or a Failure if a later release wrote it.
  /// With `keeps_cuts`, those of the checkpoint replace the partition's, if they are between the same blocks.
  CheckpointReader(const Communicator& comm, Partition partition, bool keeps_cuts, std::filesystem::path file);

  [[nodiscard]] bool reading() const override { return true; }
  bool lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) override;
  bool nodes(const std::string& name, const Array<double>& field) override;
  bool own(const std::string& name, const Array<double>& values) override;
  void particles(const std::string& name, const Store& store, int species,
                 const std::function<void(const Array<double>&)>& admit) override;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  /// The text of history.csv up to the checkpoint, on the root.
  [[nodiscard]] std::string history() const;
  /// Whether the store of rows is damaged, so that they came from history.csv. On the root.
  [[nodiscard]] bool store_damaged() const { return store_damaged_; }

 private:
  /// The checksum of this rank's share of the datasets, less its share of the stored checksums.
  [[nodiscard]] std::uint64_t discrepancy() const;
  /// Throws a DamagedCheckpoint if no file has the rows that come before its own.
  void find_stored_rows();
  [[nodiscard]] std::string text(const std::string& name) const;

  Communicator comm_;
  Partition partition_;
  std::filesystem::path path_;
  Catalogue stored_;
  std::string stored_rows_;
  bool same_layout_ = false, store_damaged_ = false;
};

inline std::filesystem::path checkpoint_folder(const std::filesystem::path& directory) {
  return directory / "checkpoint";
}

/// The folder of a checkpoint's parts.
inline std::filesystem::path parts_of(std::filesystem::path file) { return file.replace_extension(".parts"); }

/// The name of a step's checkpoint in a run's output directory, and those that are there, newest first, on all ranks.
std::filesystem::path checkpoint_path(const std::filesystem::path& directory, std::int64_t step);
std::vector<std::filesystem::path> checkpoints_in(const Communicator& comm, const std::filesystem::path& directory);

}  // namespace tuisku
