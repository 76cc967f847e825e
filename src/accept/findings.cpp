#include "src/accept/findings.hpp"

namespace tuisku {

void Findings::blame(int rank, bool wrong, const std::string& detail) {
  const auto [entry, is_new] = suspects.try_emplace(rank, Suspect{wrong, detail});
  if (!is_new && wrong && !entry->second.wrong) entry->second = {wrong, detail};
}

void Findings::check(const Check& check) {
  const auto same =
      std::find_if(report.checks.begin(), report.checks.end(), [&](const Check& c) { return c.name == check.name; });
  if (same == report.checks.end())
    report.checks.push_back(check);
  else if (same->passed() && !(std::abs(check.value - check.expected) <= std::abs(same->value - same->expected)))
    *same = check;
}

Findings::Speeds& Findings::add(const std::string& name, const std::string& unit, const Ranking& ranking) {
  auto test = std::find_if(speeds.begin(), speeds.end(), [&](const Speeds& s) { return s.name == name; });
  if (test == speeds.end()) test = speeds.insert(test, {name, unit});
  test->by_rank = ranking.speeds;
  test->by_pass.push_back(ranking.peers);
  for (const int rank : ranking.slow)
    blame(rank, false,
          fmt::format("{}: {:.0f} % of its peers' speed, at best in {} rounds", name,
                      100 * ranking.speeds[rank] / ranking.peers, ranking.rounds));
  return *test;
}

}  // namespace tuisku
