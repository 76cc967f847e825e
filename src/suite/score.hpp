// The suite's report, gathered from those of its runs. docs/suite.md lists its keys.
#pragma once

#include "src/base/failure.hpp"
#include "src/base/json.hpp"
#include "src/deck/suite.hpp"

namespace tuisku {

/// Takes from any report of this command when and where it runs. The status is `interrupted`, until the caller knows
/// better.
Json start_suite_report(const Json& any_report, const SuiteSize& scored, const std::string& reference_file,
                        double pass_mark);

/// The last run of a size and a repeat gives them a score. A run that is not valid takes the suite's score away.
/// `reference` is the `suite` of an earlier report, or null.
void add_run(Json& report, const SuiteDeck& member, const SuiteSize& size, int repeat, const Json& run,
             const Json& reference);

/// After the last run: holds the score to the pass mark, and gives the report its status.
Status end_suite_report(Json& report);

/// The report as one HTML page, with the throughput against the size.
std::string suite_page(const Json& report);

}  // namespace tuisku
