#include "src/io/history.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "src/io/files.hpp"

namespace tuisku {

History::History(const Communicator& comm, std::filesystem::path file, std::vector<std::string> columns, bool keep_rows)
    : comm_(comm), file_(std::move(file)), columns_(std::move(columns)), keep_rows_(keep_rows) {
  std::ostringstream header;
  for (const std::string& name : columns_) {
    header << (&name == columns_.data() ? "" : ",");
    if (name.find_first_of(",\"") == std::string::npos)
      header << name;
    else
      header << std::quoted(name, '"', '"');
  }
  if (comm.is_root()) out_.open(file_);
  write_line(header.str());
}

void History::append(const std::vector<double>& row) {
  if (keep_rows_) rows_.push_back(row);
  write_line(fmt::format("{}", fmt::join(row, ",")));  // the shortest digits that read back exactly
}

void History::write_line(const std::string& line) {
  comm_.on_root([&] {
    if (!(out_ << line << '\n' << std::flush)) throw file_error("write", file_);
  });
}

std::vector<double> History::column(const std::string& name) const {
  const auto index = std::find(columns_.begin(), columns_.end(), name) - columns_.begin();
  std::vector<double> values;
  values.reserve(rows_.size());
  for (const std::vector<double>& row : rows_) values.push_back(row.at(index));
  return values;
}

}  // namespace tuisku
