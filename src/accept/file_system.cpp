#include <fstream>

#include "kernels/particles/store/listing.hpp"
#include "src/accept/stages.hpp"
#include "src/io/checkpoint/checkpoint.hpp"
#include "src/io/files.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {
namespace {

/// Is given a run's state as a writer is, and counts the bytes of this rank's that differ in a checkpoint.
class StateComparison : public Archive {
 public:
  StateComparison(CheckpointReader& stored, const Block& block, Fault& fault)
      : stored_(stored), block_(block), fault_(fault) {}

  [[nodiscard]] bool reading() const override { return false; }

  bool lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) override {
    std::vector<double> read(values.size());
    stored_.lists(name, count, own, read);
    compare(values, read);
    return true;
  }

  bool nodes(const std::string& name, const Array<double>& field) override {
    const Vector read = zeros<double>("tuisku::accept::read", field.size());
    stored_.nodes(name, read);
    const std::vector<double> all = to_host(field);
    std::vector<double> owned(all.size());
    for_each_owned(block_, [&](const Int3& node) { owned[block_.layout(node)] = all[block_.layout(node)]; });
    compare(owned, to_host(read));
    return true;
  }

  bool own(const std::string& name, const Array<double>& values) override {
    const Vector read = zeros<double>("tuisku::accept::read", values.size());
    stored_.own(name, read);
    compare(to_host(values), to_host(read));
    return true;
  }

  void particles(const std::string& name, const Store& store, int species,
                 const std::function<void(const Array<double>&)>& /*admit*/) override {
    const ParticleList list(store, species, 1);
    std::int64_t first = 0;
    stored_.particles(name, store, species, [&](const Vector& read) {
      const std::int64_t count = std::int64_t(read.size()) / particle_columns;
      if (count > 0 && first + count <= list.size()) {
        fault_.pass(Fault::Place::checkpoint, read.data(), 0);
        const Vector held = allocate<double>("tuisku::accept::held", read.size());
        list.copy(first, count, {{1, 1, 1}, {1, 1, 1}}, {}, held);
        compare(to_host(held), to_host(read));
      }
      first += count;
    });
    differing_ += double(sizeof(Particle) * std::abs(first - list.size()));
  }

  /// With the small values, of which one that differs counts once.
  double differing_bytes() {
    double count = differing_;
    for (const auto& held : values_.items()) {
      Json read;
      stored_.value(held.key(), read);
      count += double(compact_json(read) != compact_json(held.value()));
    }
    return count;
  }

 private:
  void compare(const std::vector<double>& held, const std::vector<double>& read) {
    const auto *a = reinterpret_cast<const char*>(held.data()), *b = reinterpret_cast<const char*>(read.data());
    const std::size_t bytes = sizeof(double) * held.size();
    if (!std::equal(a, a + bytes, b))
      for (std::size_t n = 0; n < bytes; ++n) differing_ += double(a[n] != b[n]);
  }

  CheckpointReader& stored_;
  const Block& block_;
  Fault& fault_;
  double differing_ = 0;
};

/// Has every node forget the files in a folder, and returns their bytes.
double evict(const Communicator& comm, const std::filesystem::path& folder) {
  double bytes = 0;
  std::string error;
  try {
    if (comm.node().is_root()) {
      for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (!entry.is_regular_file()) continue;
        forget_cached(entry);
        bytes += double(entry.file_size());
      }
    }
  } catch (const std::runtime_error& failure) {
    error = fmt::format("{} cannot read {}: {}", host_name(), folder.string(), failure.what());
  }
  comm.fail_together(error);
  return comm.max(bytes);
}

/// All ranks create small files in one folder, and each reads back those of the next rank.
void time_creation(Acceptance& test) {
  const Communicator& comm = test.comm;
  const int count = files_to_create(comm.size()), next = (comm.rank() + 1) % comm.size();
  const std::filesystem::path folder = unused_name(comm, test.options.output, "trial.");
  const auto name_of = [](int rank, int n) { return fmt::format("{}.{}", rank, n); };
  comm.on_root([&] { std::filesystem::create_directory(folder); });
  const Kokkos::Timer timer;
  std::string error;
  for (int n = 0; n < count && error.empty(); ++n)
    if (const std::string name = name_of(comm.rank(), n); !(std::ofstream(folder / name) << name << std::flush))
      error = file_error("write", folder / name).what();
  const double seconds = comm.max(timer.seconds());
  int wrong = 0;
  for (int n = 0; n < count; ++n) {
    std::string text;
    std::ifstream(folder / name_of(next, n)) >> text;
    wrong += int(text != name_of(next, n));
  }
  const double all_wrong = comm.sum(wrong);
  comm.on_root([&] { std::filesystem::remove_all(folder); });
  comm.fail_together(error.empty() ? "" : error + "; choose another --output, or --no-file-system");
  test.findings.add("create", "files/s", {{}, double(count) * comm.size() / seconds});
  test.findings.check({"new files that another rank misread", all_wrong, 0, 0});
}

}  // namespace

void test_file_system(Acceptance& test) {
  const Communicator& comm = test.comm;
  Findings& findings = test.findings;
  time_creation(test);
  const Plan plan = stored_box(comm, test.load, test.options);
  const Domain domain(comm, plan.partition);
  Audit audit(comm, plan.problem.solver.tolerance);
  Simulation simulation(domain, plan.problem, plan.bodies, audit);
  simulation.step();
  const std::filesystem::path folder = unused_name(comm, test.options.output, "trial."),
                              file = checkpoint_path(folder, 1);

  CheckpointWriter writer(comm, plan.partition, plan.checkpoint.files);
  simulation.persist(writer);
  comm.barrier();
  Kokkos::Timer timer;
  try {
    writer.write(file, "", {}, true);
  } catch (const Failure& failure) {
    throw Failure(failure.status, std::string(failure.what()) + "; choose another --output, or --no-file-system");
  }
  const double writing = comm.max(timer.seconds()), gigabytes = 1e-9 * evict(comm, folder);
  findings.add("write", "GB/s", {{}, gigabytes / writing});

  // A checkpoint that comes back wrong stays, as evidence.
  try {
    timer.reset();
    CheckpointReader reader(comm, plan.partition, false, file);
    findings.add("read", "GB/s", {{}, gigabytes / comm.max(timer.seconds())});
    StateComparison comparison(reader, domain.block(), test.fault);
    simulation.persist(comparison);
    const std::vector<double> differing = comm.from_every_rank(comparison.differing_bytes());
    const double all = std::reduce(differing.begin(), differing.end());
    findings.check({"checkpoint bytes that differ", all, 0, 0});
    for (int rank = 0; rank < comm.size(); ++rank)
      if (differing[rank] > 0) findings.blame(rank, true, "file system: it read other bytes than it wrote");
    if (all > 0) return;
  } catch (const DamagedCheckpoint& damage) {
    throw Failure(Status::invalid, fmt::format("The file system damaged {}: {}", file.string(), damage.what()));
  }
  comm.barrier();
  comm.on_root([&] { std::filesystem::remove_all(folder); });
}

}  // namespace tuisku
