// history.csv, and the same rows in memory for the deck's checks.
#pragma once

#include <filesystem>
#include <fstream>

#include "src/comm/communicator.hpp"

namespace tuisku {

class History {
 public:
  /// Collective, as is `append`. A failed write throws on every rank.
  History(const Communicator& comm, std::filesystem::path file, std::vector<std::string> columns, bool keep_rows);

  void append(const std::vector<double>& row);
  [[nodiscard]] std::vector<double> column(const std::string& name) const;

 private:
  void write_line(const std::string& line);

  Communicator comm_;
  std::filesystem::path file_;
  std::ofstream out_;
  std::vector<std::string> columns_;
  bool keep_rows_;
  std::vector<std::vector<double>> rows_;
};

}  // namespace tuisku
