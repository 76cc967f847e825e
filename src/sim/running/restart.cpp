#include "src/sim/running/restart.hpp"

#include "src/deck/identity.hpp"
#include "src/io/files.hpp"
#include "src/io/hdf5/openpmd.hpp"

namespace tuisku {
namespace {

Json identity_of(const Plan& plan) {
  return identity_of(plan.deck, plan.bodies.set.groups, plan.bodies.file_checksums);
}

std::int64_t step_of(CheckpointReader& checkpoint) {
  std::int64_t step = 0;
  checkpoint.value("step", step);
  return step;
}

void require_fit(const Plan& plan, const Json& identity, CheckpointReader& checkpoint) {
  DeckErrors errors = plan.deck.errors;
  compare_identities(identity_of(plan), identity, errors);
  if (step_of(checkpoint) > plan.problem.steps)
    errors.add("time.steps",
               fmt::format("is {}, and the checkpoint is already at step {}", plan.problem.steps, step_of(checkpoint)));
  try {
    errors.throw_if_any();
  } catch (const Failure& differences) {
    throw Failure(Status::error, fmt::format("{}\nThe deck does not fit {}. Change it back, or run without --restart.",
                                             differences.what(), checkpoint.path().string()));
  }
}

}  // namespace

void write_checkpoint(const Domain& domain, const Plan& plan, std::int64_t step, const std::string& history,
                      RowStore* store, const std::function<void(Archive&)>& persist) {
  const Communicator& comm = domain.comm();
  StoredRows stored;
  if (store != nullptr) comm.on_root([&] { stored = store->extend(history); });
  CheckpointWriter writer(comm, domain.partition(), plan.checkpoint.files);
  Json identity = identity_of(plan);
  writer.value("identity", identity);
  persist(writer);
  writer.write(checkpoint_path(plan.directory(), step), history, stored, plan.deck.output.collective);
  const std::vector<std::filesystem::path> files = checkpoints_in(comm, plan.directory());
  comm.on_root([&] {
    for (std::size_t n = 2; n < files.size(); ++n) std::filesystem::remove(files[n]);
    // Also the parts of one that was never finished.
    for (const std::int64_t n : numbered_files(checkpoint_folder(plan.directory()), "step_", ".parts"))
      if (const auto file = checkpoint_path(plan.directory(), n); !std::filesystem::exists(file))
        std::filesystem::remove_all(parts_of(file));
  });
}

std::unique_ptr<CheckpointReader> find_checkpoint(const Communicator& comm, const Plan& plan, const Log& log,
                                                  const std::function<void(const Json&)>& replan) {
  for (const std::filesystem::path& file : checkpoints_in(comm, plan.directory())) {
    try {
      const auto open = [&] {
        return std::make_unique<CheckpointReader>(comm, plan.partition, plan.deck.parallel.balance_every > 0, file);
      };
      auto checkpoint = open();
      Json identity;
      checkpoint->value("identity", identity);
      identity = upgraded_identity(identity);
      const Int3 cells = plan.deck.grid.cells;
      replan(identity);
      require_fit(plan, identity, *checkpoint);
      if (plan.deck.grid.cells != cells) checkpoint = open();  // --memory sizes a deck by its particles
      if (checkpoint->store_damaged())
        log.line("  restart     {} is damaged; history.csv has the same rows",
                 (file.parent_path() / RowStore::name).string());
      log.line("  restart     from step {}, in {}", step_of(*checkpoint), file.string());
      return checkpoint;
    } catch (const DamagedCheckpoint& damage) {
      log.line("  restart     {} is damaged: {}", file.string(), damage.what());
    }
  }
  log.line("  restart     no whole checkpoint in {}; starting afresh", plan.directory().string());
  return nullptr;
}

void return_to_checkpoint(const Communicator& comm, const Plan& plan, CheckpointReader& checkpoint) {
  reopen_directory(comm, plan.directory());
  const std::vector<std::filesystem::path> files = checkpoints_in(comm, plan.directory());
  comm.on_root([&] {
    for (auto file = files.begin(); file != files.end() && *file != checkpoint.path(); ++file) {
      for (const std::filesystem::path& path : {*file, parts_of(*file)}) {
        if (!std::filesystem::exists(path)) continue;
        std::filesystem::remove_all(path.string() + ".damaged");
        std::filesystem::rename(path, path.string() + ".damaged");
      }
    }
  });
  remove_openpmd_after(comm, plan.directory(), step_of(checkpoint));
}

}  // namespace tuisku
