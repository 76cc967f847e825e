// Energy to solution, on mock counters.
#include "src/io/report/energy.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "src/io/files.hpp"
#include "tests/support/catch.hpp"

namespace tuisku::test {
namespace {

struct MockSysfs {
  MockSysfs() = default;
  MockSysfs(const MockSysfs&) = delete;
  MockSysfs& operator=(const MockSysfs&) = delete;
  ~MockSysfs() { std::filesystem::remove_all(root); }

  void put(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root / name).parent_path());
    replace_file(root / name, text + "\n");
  }

  void zone(const std::string& folder, const std::string& name, std::int64_t joules) const {
    put("class/powercap/" + folder + "/name", name);
    put("class/powercap/" + folder + "/max_energy_range_uj", "65532000000");
    put("class/powercap/" + folder + "/energy_uj", std::to_string(1'000'000 * joules));
  }

  std::filesystem::path root = std::filesystem::temp_directory_path() / ("tuisku_sysfs_" + std::to_string(getpid()));
};

Energy energy_of(const EnergySource& source, const std::function<void()>& work) {
  EnergyMeter meter(Communicator(), source);
  meter.resume();
  work();
  return meter.total();
}

}  // namespace

TEST_CASE("Cray's counter gives the joules between pauses, and none if it is reset or stands still") {
  const MockSysfs sysfs;
  CHECK(cray_counters(sysfs.root).missing == "no pm_counters");
  const auto set = [&](const std::string& joules) {
    sysfs.put("cray/pm_counters/energy", joules + " J 7810213855886 us");
  };
  set("12044825101");
  EnergyMeter meter(Communicator(), cray_counters(sysfs.root));
  CHECK_FALSE(meter.total().joules);
  for (const auto& [from, to] : {std::pair("12044825200", "12044825230"), std::pair("12044826000", "12044826007")}) {
    set(from);
    meter.resume();
    set(to);
    meter.pause();
  }
  CHECK(meter.total().joules == 37);
  CHECK(meter.total().source == "pm_counters");
  CHECK_THAT(energy_of(cray_counters(sysfs.root), [] {}).missing, mentions("did not advance"));
  CHECK_THAT(energy_of(cray_counters(sysfs.root), [&] { set("5"); }).missing, mentions("was reset"));
}

TEST_CASE("RAPL counts each package and its memory once, across a wrap") {
  const MockSysfs sysfs;
  const auto set = [&](std::int64_t first_package, std::int64_t others) {
    sysfs.zone("intel-rapl:0", "package-0", first_package);
    for (const auto& [folder, name] : std::map<std::string, std::string>{{"intel-rapl:0:0", "core"},
                                                                         {"intel-rapl:0:1", "dram"},
                                                                         {"intel-rapl:1", "package-1"},
                                                                         {"intel-rapl:2", "psys"},
                                                                         {"intel-rapl-mmio:0", "package-0"}})
      sysfs.zone(folder, name, others);
  };
  set(65'530, 100);
  CHECK(energy_of(rapl_counters(sysfs.root), [&] { set(5, 200); }).joules.value_or(0) == Approx(7 + 2 * 100));

  std::filesystem::remove(sysfs.root / "class/powercap/intel-rapl:1/energy_uj");
  CHECK_THAT(energy_of(rapl_counters(sysfs.root), [] {}).missing, mentions("cannot read") && mentions("intel-rapl:1"));
  sysfs.zone("intel-rapl:1", "package-0-die-1", 0);
  CHECK_THAT(rapl_counters(sysfs.root).missing, mentions("each die"));
}

TEST_CASE("A counter that wraps many times in one step is followed") {
  std::atomic<int> readings = 0;
  const EnergyCounter counter{"fast", 10, [&] { return std::optional<double>(7 * ++readings % 10); }};
  EnergyMeter meter(Communicator(), {"mock", {counter}, ""}, std::chrono::milliseconds(1));
  meter.resume();
  while (readings < 20) std::this_thread::yield();
  const Energy energy = meter.total();
  CHECK(energy.joules == 7 * (readings - 1));
}

TEST_CASE("The GPU vendors' counters are read in their own units") {
  const std::vector<std::string> names{"libno_such_library.so", TUISKU_ENERGY_VENDORS};
  CHECK(energy_of(gpu_counters(nvml_gpus(names)), [] {}).joules.value_or(0) == Approx(2 * 2));
  CHECK(energy_of(gpu_counters(amd_smi_gpus(names)), [] {}).joules.value_or(0) == Approx(15.3));
  CHECK(gpu_counters(nvml_gpus({names[0]})).missing == "no NVML");
}

TEST_CASE("A GPU's counter that stands still leaves no figure, though the processors' advance") {
  double joules = 0;
  EnergySource source = gpu_counters({"mock", {{"0000:01:00.0", [] { return std::optional(5.0); }, {}}}, ""});
  source.counters.push_back({"package", 0, [&] { return std::optional(joules); }});
  CHECK_THAT(energy_of(source, [&] { joules += 3; }).missing, mentions("0000:01:00.0 did not advance"));
}

TEST_CASE("A GPU's health is found by its address, in its vendor's units") {
  const auto figures = [](const VendorGpus& all, const std::string& device) {
    const GpuHealth health = health_of(all, device)();
    return fmt::format("{} {} {} {}", health.celsius, health.megahertz, health.corrected, health.uncorrected);
  };
  const VendorGpus nvidia = nvml_gpus({TUISKU_ENERGY_VENDORS}), amd = amd_smi_gpus({TUISKU_ENERGY_VENDORS});
  CHECK(figures(nvidia, "NVIDIA GH200 0009:1A:00.0") == "60 1980 7 1");
  CHECK(figures(nvidia, "NVIDIA GH200 0009:1B:00.0") == "61 1980 nan nan");
  CHECK(figures(amd, "AMD Instinct MI250X 0000:c6:00.0") == "71 1650 5 2");
  CHECK_FALSE(health_of(amd, "AMD Instinct MI250X 0000:c9:00.0"));
}

TEST_CASE("A node's ranks count a shared counter once, and one rank's fault leaves no figure", "[ranks]") {
  const Communicator comm;
  double joules = 0;
  const auto read = [&] { return std::optional(joules); };
  EnergySource source{"mock", {{"shared", 0, read}, {"own " + std::to_string(comm.rank()), 0, read}}, ""};
  CHECK(energy_of(source, [&] { joules += 3; }).joules == 3 * (1 + comm.size()));
  if (comm.rank() == comm.size() - 1) source = {"mock", {}, "it has none"};
  const Energy energy = energy_of(source, [&] { joules += 3; });
  CHECK_FALSE(energy.joules);
  CHECK_THAT(energy.missing, mentions("it has none"));
}

}  // namespace tuisku::test
