// A row of the history whose steps were observed in parts, as they are around a thinning.
#pragma once

#include "src/deck/columns.hpp"
#include "src/io/checkpoint/archive.hpp"

namespace tuisku {

class BrokenRow {
 public:
  explicit BrokenRow(const std::vector<Column>& columns) : columns_(columns), sums_(columns.size()) {}

  /// A part, of so many steps.
  void add(const Observation& seen, std::int64_t steps) {
    for (std::size_t n = 0; n < sums_.size(); ++n) sums_[n] += double(steps) * columns_[n].value(seen);
    steps_ += steps;
  }

  /// The row that ends with this part.
  std::vector<double> end(const Observation& seen, std::int64_t steps) {
    std::vector<double> row = row_of(columns_, seen);
    if (steps_ == 0) return row;
    add(seen, steps);
    for (std::size_t n = 0; n < row.size(); ++n)
      if (const double sum = std::exchange(sums_[n], 0); columns_[n].is_mean_over_steps())
        row[n] = per_step(sum, steps_);
    steps_ = 0;
    return row;
  }

  void persist(Archive& archive) {
    archive.value("row.steps", steps_);
    if (steps_ > 0) archive.value("row.sums", sums_);
  }

 private:
  const std::vector<Column>& columns_;
  std::vector<double> sums_;
  std::int64_t steps_ = 0;
};

}  // namespace tuisku
