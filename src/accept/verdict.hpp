// An acceptance test's report, as text for the log, as JUnit XML and as one HTML page. None of this uses MPI.
#pragma once

#include <filesystem>

#include "src/base/json.hpp"

namespace tuisku {

/// Adds a suspect to a report, with its host and device, and its host to the list to exclude.
void add_suspect(Json& report, int rank, const std::string& reason, const std::string& detail);

/// The suspects, and the flag that keeps their nodes out of a job.
std::string suspects_text(const Json& report);

/// Writes report.json, junit.xml and report.html. Throws the reason if it cannot.
void write_verdict(const std::filesystem::path& directory, const Json& report);

}  // namespace tuisku
