// Input files and the output directory. All of these are collective: the root does the work.
#pragma once

#include <filesystem>

#include "src/comm/communicator.hpp"

namespace tuisku {

/// A file's bytes, on every rank.
std::string read_file(const Communicator& comm, const std::filesystem::path& file, std::size_t most_bytes);

void write_file(const Communicator& comm, const std::filesystem::path& file, const std::string& bytes);

/// Makes the directory, and moves an earlier run's results in it to `previous.N`.
void prepare_directory(const Communicator& comm, const std::filesystem::path& directory);

/// The message for a failed operation on a file, with the system's reason.
std::runtime_error file_error(const std::string& verb, const std::filesystem::path& file);

}  // namespace tuisku
