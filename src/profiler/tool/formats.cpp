#include "src/profiler/tool/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "src/base/json.hpp"

namespace tuisku::profiler {
namespace {

/// A kind's name, the list of the profile that holds it, and the quantity by which that list is sorted.
struct Listing {
  const char *kind, *list, *order;
};

Listing listing(Kind kind) {
  constexpr std::array<Listing, 8> listings{{{"region", "regions", "seconds"},
                                             {"for", "kernels", "seconds"},
                                             {"reduce", "kernels", "seconds"},
                                             {"scan", "kernels", "seconds"},
                                             {"copy", "copies", "bytes"},
                                             {"fill", "fills", "bytes"},
                                             {"allocation", "memory", "peak_bytes"},
                                             {"space", "spaces", "peak_bytes"}}};
  return listings[int(kind)];
}

/// On one line, and of a bounded length.
std::string shortened(const std::string& name, std::size_t most) {
  const std::string quoted = compact_json(name.size() > most ? name.substr(0, most - 3) + "..." : name);
  return quoted.substr(1, quoted.size() - 2);
}

Json describe(const Label& label) {
  Json json{{"name", label.name}, {"kind", listing(label.kind).kind}};
  if (!label.space.empty()) json["space"] = label.space;
  if (label.kind == Kind::copy) json.update({{"source", label.source}, {"source_space", label.source_space}});
  return json;
}

/// A rank that never met a label counts as zero.
Json profile(const Summary& summary) {
  Json json{{"schema", 1},
            {"ranks", summary.ranks},
            {"metadata", summary.metadata},
            {"rows_left_out", summary.rows_left_out}};
  for (const char* list : {"regions", "kernels", "copies", "fills", "spaces", "memory", "traced"})
    json[list] = Json::array();
  std::vector<std::pair<double, const Row*>> sorted;
  for (const auto& [key, row] : summary.rows)
    sorted.emplace_back(row.values.at(listing(row.label.kind).order).max, &row);
  std::stable_sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
  for (const auto& [order, row] : sorted) {
    Json& entry = json[listing(row->label.kind).list].emplace_back(describe(row->label));
    entry["ranks"] = row->ranks;
    for (const auto& [quantity, spread] : row->values)
      entry[quantity] = {{"min", row->ranks == summary.ranks ? spread.min : 0},
                         {"mean", spread.sum / summary.ranks},
                         {"max", spread.max},
                         {"max_rank", spread.max_rank}};
  }
  for (const Timeline& timeline : summary.timelines)
    json["traced"].push_back(
        {{"rank", timeline.rank}, {"events", timeline.events.size()}, {"dropped", timeline.dropped}});
  return json;
}

std::string section(const std::string& heading, const Json& rows, std::size_t most, const char* count,
                    const char* quantity, double unit) {
  if (rows.empty()) return "";
  std::string lines = fmt::format("\n  {:<48}{:>12}{:>10}{:>10}{:>10}\n", heading, count, "min", "mean", "max");
  for (std::size_t n = 0; n < std::min(most, rows.size()); ++n) {
    const Json& row = rows[n];
    const auto value = [&](const char* which) { return row[quantity][which].get<double>() / unit; };
    lines += fmt::format("  {:<48}{:>12.0f}{:>10.3f}{:>10.3f}{:>10.3f}\n", shortened(row["name"], 47),
                         row[count]["max"].get<double>(), value("min"), value("mean"), value("max"));
  }
  return lines;
}

std::string copies_by_spaces(const Summary& summary) {
  std::map<std::string, double> bytes;
  for (const auto& [key, row] : summary.rows)
    if (row.label.kind == Kind::copy)
      bytes[row.label.source_space + " to " + row.label.space] += row.values.at("bytes").sum;
  std::string lines;
  for (const auto& [spaces, sum] : bytes)
    lines += fmt::format("  Copies from {}: {:.3f} MB a rank\n", spaces, sum / summary.ranks / 1e6);
  return lines;
}

void write_timeline(std::ostream& out, const Timeline& timeline, std::int64_t origin) {
  const std::int64_t offset = timeline.origin - origin;
  out << compact_json({{"name", "process_name"},
                       {"ph", "M"},
                       {"pid", timeline.rank + 1},  // Perfetto keeps 0 for the idle process
                       {"args", {{"name", fmt::format("rank {}", timeline.rank)}}}});
  // Each label is escaped once, into the start of its events.
  std::vector<std::string> starts;
  for (const Label& label : timeline.labels) {
    std::string start = fmt::format(R"({{"name":"{}","cat":"{}","pid":{},"ph":{},"args":{{)",
                                    shortened(label.name, 200), listing(label.kind).kind, timeline.rank + 1,
                                    label.kind == Kind::memory ? R"("i","s":"t")" : R"("X")");
    if (label.kind == Kind::copy)
      start += fmt::format(R"("source":"{}","source_space":{},)", shortened(label.source, 200),
                           compact_json(label.source_space));
    if (!label.space.empty()) start += fmt::format(R"("space":{},"bytes":)", compact_json(label.space));
    starts.push_back(",\n" + start);
  }
  // The microseconds are printed as two integers, which is quicker than as a double.
  fmt::memory_buffer line;
  for (const Event& event : timeline.events) {
    const std::int64_t start = event.start + offset;
    line.clear();
    line.append(starts[event.label]);
    if (!timeline.labels[event.label].space.empty()) fmt::format_to(fmt::appender(line), "{}", event.bytes);
    fmt::format_to(fmt::appender(line), R"(}},"tid":{},"ts":{}.{:03},"dur":{}.{:03}}})",
                   1000 * (timeline.rank + 1) + event.thread, start / 1000, start % 1000, event.duration / 1000,
                   event.duration % 1000);
    out.write(line.data(), std::streamsize(line.size()));
  }
  if (timeline.dropped == 0) return;
  out << ",\n"
      << compact_json({{"name", fmt::format("The trace is cut here: {} later events are left out", timeline.dropped)},
                       {"cat", "cut"},
                       {"ph", "i"},
                       {"s", "p"},
                       {"pid", timeline.rank + 1},
                       {"ts", double(timeline.cut_at + offset) / 1e3}});
}

}  // namespace

void write_profile(std::ostream& out, const Summary& summary) { out << json_text(profile(summary)); }

void write_trace(std::ostream& out, const Summary& summary) {
  std::int64_t origin = std::numeric_limits<std::int64_t>::max();
  for (const Timeline& timeline : summary.timelines) origin = std::min(origin, timeline.origin);
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  const char* separator = "\n";
  for (const Timeline& timeline : summary.timelines)
    write_timeline(out << std::exchange(separator, ",\n"), timeline, origin);
  out << "\n]}\n";
}

std::string table(const Summary& summary) {
  const Json json = profile(summary);
  std::string lines = section("region, seconds", json["regions"], 5, "calls", "seconds", 1) +
                      section("kernel, seconds", json["kernels"], 8, "calls", "seconds", 1) +
                      section("memory space, peak MB", json["spaces"], 4, "allocations", "peak_bytes", 1e6) +
                      section("view, peak MB", json["memory"], 4, "allocations", "peak_bytes", 1e6) + "\n" +
                      copies_by_spaces(summary);
  if (summary.rows_left_out > 0)
    lines += fmt::format("  The ranks have too many labels: {} rows are left out.\n", summary.rows_left_out);
  if (const auto cut = std::find_if(summary.timelines.begin(), summary.timelines.end(),
                                    [](const Timeline& timeline) { return timeline.dropped > 0; });
      cut != summary.timelines.end())
    lines += fmt::format("  The trace is cut after {} events, at {:.3f} s on rank {}; the totals are whole.\n",
                         cut->events.size(), 1e-9 * double(cut->cut_at), cut->rank);
  return lines;
}

}  // namespace tuisku::profiler
