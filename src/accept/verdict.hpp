// An acceptance test's report, as text for the log, as JUnit XML and as one HTML page. None of this uses MPI.
#pragma once

#include <filesystem>

#include "src/base/json.hpp"

namespace tuisku {

/// Adds a suspect to a report, with its host and device, and outside a drill its host to the list to exclude.
void add_suspect(Json& report, int rank, const std::string& reason, const std::string& detail);

/// In a drill, the message starts by saying so.
void set_message(Json& report, const std::string& message);

/// The suspects, and the flag that keeps their nodes out of a job.
std::string suspects_text(const Json& report);

/// Of a report that has its table of nodes.
std::string verdict_page(const Json& report);

/// Adds the table of nodes, and writes report.json, junit.xml and report.html. Throws the reason if it cannot.
void write_verdict(const std::filesystem::path& directory, Json report);

}  // namespace tuisku
