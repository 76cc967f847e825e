// One HDF5 file that all ranks write, each its own parts.
//
// The root lays the file out and reserves its space, so a full disk shows before any rank writes, where all can fail
// together. The ranks then fill the datasets: collectively, or one after another. The file has its name only once it
// is whole.
#pragma once

#include <filesystem>
#include <map>
#include <variant>

#include "src/comm/communicator.hpp"
#include "src/io/hdf5/hdf5.hpp"

namespace tuisku {

/// This rank's way to the datasets of an open file.
class SlabWriter {
 public:
  /// For each dataset, the number that its first element has in a checksum.
  using Places = std::map<std::string, std::int64_t>;

  SlabWriter(const Handle& file, const Handle& transfer, Places checksummed)
      : file_(file), transfer_(transfer), checksummed_(std::move(checksummed)) {}

  /// Never throws, since the others may be waiting in the next write: a failure is kept for `error`.
  template <class T>
  void write(const std::string& path, const Slab& slab, const T* values);

  /// Of all that this rank has written so far, if the file asks for one.
  [[nodiscard]] std::uint64_t checksum() const { return checksum_; }
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  const Handle &file_, &transfer_;
  Places checksummed_;
  std::map<std::string, Handle> datasets_;
  std::uint64_t checksum_ = 0;
  std::string error_;
};

/// All ranks must describe the same file.
class SharedFile {
 public:
  /// Single values are stored as true scalars, and text with a fixed length.
  using Attribute = std::variant<std::string, double, std::uint32_t, std::vector<std::string>, std::vector<double>,
                                 std::vector<std::uint64_t>>;
  using Attributes = std::map<std::string, Attribute>;

  struct Options {
    bool collective;  ///< where HDF5 can
    bool durable;     ///< with checksums, and on the disk before it has its name
  };

  explicit SharedFile(const Communicator& comm) : comm_(comm) {}

  [[nodiscard]] const Communicator& comm() const { return comm_; }

  void dataset(const std::string& path, const Extents& shape, Element element = Element::real) {
    datasets_[path] = {shape, element};
    elements_before_[path] = 0;
  }
  /// Says that a dataset goes on from so many elements in other files, so that its checksum holds it to that place.
  void continues(const std::string& path, std::int64_t elements) { elements_before_[path] = elements; }

  /// A path that is no dataset's is a group's.
  void attributes(const std::string& path, const Attributes& more) {
    attributes_[path].insert(more.begin(), more.end());
  }

  /// Adds work for `write` to run. It must not communicate, and must write the same datasets in the same order on every
  /// rank, if only empty slabs.
  void fill(std::function<void(SlabWriter&)> work) { fills_.push_back(std::move(work)); }

  /// Collective. Throws a Failure, and leaves no file, if it cannot.
  void write(const std::filesystem::path& file, Options options) const;

 private:
  void lay_out(const std::filesystem::path& file) const;
  /// Returns why it failed, if it did.
  [[nodiscard]] std::string fill_in(const std::filesystem::path& file, Options options) const;

  Communicator comm_;
  std::map<std::string, std::pair<Extents, Element>> datasets_;
  SlabWriter::Places elements_before_;
  std::map<std::string, Attributes> attributes_;
  std::vector<std::function<void(SlabWriter&)>> fills_;
};

}  // namespace tuisku
