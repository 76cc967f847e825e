// Where a run's state goes at a checkpoint or when its cuts move, and comes from afterwards. Each part of the run lists
// its state once, in a `persist` that serves both ways.
#pragma once

#include <functional>

#include "kernels/particles/store/store.hpp"
#include "src/base/json.hpp"
#include "src/io/hdf5/datasets.hpp"

namespace tuisku {

/// Every method is collective. The names are part of the checkpoint's format. What a method that returns false would
/// have read is not there, or no longer fits, and its argument is left alone.
class Archive {
 public:
  virtual ~Archive() = default;

  [[nodiscard]] virtual bool reading() const = 0;

  /// Something small that all ranks hold.
  template <class T>
  bool value(const std::string& name, T& value) {
    if (!reading()) values_[name] = value;
    if (!values_.contains(name)) return false;
    value = values_[name].template get<T>();
    return true;
  }

  /// Some lists of one length, of each of which this rank has a stretch. Those follow one another in `values`.
  virtual bool lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) = 0;

  /// A field's owned nodes. Reading zeroes the others.
  virtual bool nodes(const std::string& name, const Array<double>& field) = 0;

  /// A rank's own array, which only the same layout can read.
  virtual bool own(const std::string& name, const Array<double>& values) = 0;

  /// Reading hands the particles to `admit` in batches of columns. The same layout gets its own, in their order.
  virtual void particles(const std::string& name, const Store& store, int species,
                         const std::function<void(const Array<double>&)>& admit) = 0;

 protected:
  Json values_;
};

}  // namespace tuisku
