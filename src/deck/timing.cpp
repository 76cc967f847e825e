#include "src/deck/timing.hpp"

#include <fmt/format.h>

#include "src/deck/range.hpp"
#include "src/deck/read.hpp"

namespace tuisku {
namespace {

/// `--set` of either replaces the other.
void choose_length(Json& time, DeckErrors& errors) {
  if (time.contains("steps") && time.contains("duration")) {
    const bool steps_set = errors.is_from_command_line("time.steps");
    if (steps_set == errors.is_from_command_line("time.duration"))
      return errors.add("time.duration", "is given beside 'steps'; keep one of the two");
    time.erase(steps_set ? "duration" : "steps");
  }
  if (!time.contains("steps") && !time.contains("duration"))
    errors.add("time.steps", "missing; give the run's length as 'steps' or as 'duration'");
}

}  // namespace

void settle_time(Json& deck, DeckErrors& errors) {
  if (!deck.is_object() || !deck["time"].is_object()) return;
  Json& time = deck["time"];
  choose_length(time, errors);
  if (!errors.empty()) return;
  if (time["dt"] == "auto") {
    const double longest = longest_step(read_settings(deck));
    if (!std::isfinite(longest) || longest <= 0)
      return errors.add("time.dt", "cannot be 'auto', since no species' speed sets a limit; give a number");
    time["dt"] = longest;
  }
  if (!time.contains("duration")) return;
  const double steps = std::ceil(time["duration"].get<double>() / time["dt"].get<double>() * (1 - 1e-12));
  if (steps > most_steps)
    return errors.add("time.duration", fmt::format("takes {:.3g} steps, and the limit is {:g}", steps, most_steps));
  time["steps"] = std::int64_t(steps);
  time.erase("duration");
}

}  // namespace tuisku
