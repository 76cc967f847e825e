#include "src/io/files.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

namespace tuisku {

namespace fs = std::filesystem;

std::runtime_error file_error(const std::string& verb, const fs::path& file) {
  return std::runtime_error(fmt::format("{}: cannot {}: {}", file.string(), verb, std::strerror(errno)));
}

std::string read_file(const Communicator& comm, const fs::path& file, std::size_t most_bytes) {
  std::string bytes;
  comm.on_root([&] {
    std::ifstream in(file, std::ios::binary);
    for (std::array<char, 1 << 16> chunk{}; in && bytes.size() <= most_bytes;)
      bytes.append(chunk.data(), in.read(chunk.data(), chunk.size()).gcount());
    if (bytes.size() > most_bytes)
      throw std::runtime_error(fmt::format("{}: larger than the limit of {} bytes", file.string(), most_bytes));
    if (!in.eof()) throw file_error("read", file);
  });
  comm.broadcast(bytes);
  return bytes;
}

void write_file(const Communicator& comm, const fs::path& file, const std::string& bytes) {
  comm.on_root([&] {
    if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) throw file_error("write", file);
  });
}

void prepare_directory(const Communicator& comm, const fs::path& directory) {
  comm.on_root([&] {
    std::error_code error;
    fs::create_directories(directory, error);
    if (error)
      throw std::runtime_error(
          fmt::format("{}: cannot make the output directory: {}", directory.string(), error.message()));
    fs::path previous;
    for (int n = 1; previous.empty() || fs::exists(previous); ++n) previous = directory / fmt::format("previous.{}", n);
    for (const char* result : {"history.csv", "report.json"}) {
      if (!fs::exists(directory / result)) continue;
      fs::create_directory(previous);
      fs::rename(directory / result, previous / result);
    }
  });
}

}  // namespace tuisku
