#include "src/sim/running/restart.hpp"

#include "src/io/files.hpp"
#include "src/io/openpmd.hpp"

namespace tuisku {
namespace {

/// What a checkpoint's state rests on: the deck without the keys that a restart may change.
Json identity_of(const Plan& plan) {
  const Json& deck = plan.deck.values;
  Json identity;
  for (const char* key :
       {"units", "seed", "scheme", "grid", "magnetic_field", "electric_field", "background", "species", "conductors"})
    identity[key] = deck[key];
  if (plan.problem.lattice.copies() > 1) identity["array"] = deck["array"];
  if (plan.problem.writes_moments) identity["moments"] = true;  // the history's columns cannot change
  identity["time"]["dt"] = deck["time"]["dt"];
  identity["solver"]["surface_fit"] = deck["solver"]["surface_fit"];
  for (int w = 0; w < wall_count; ++w) {
    Json& wall = identity["walls"][wall_names[w]] = wall_of(deck, w);
    if (wall.contains("potential")) wall["potential"] = "given";
  }
  int c = 0;
  for (Json& conductor : identity["conductors"]) {
    const int group = plan.bodies.set.groups[c];
    conductor["potential"] = group < 0 ? "given" : fmt::format("floating, in group {}", group + 1);
    if (conductor.contains("stl"))
      conductor["stl"]["file"] = fmt::format("a file with the checksum {:016x}", plan.bodies.file_checksums[c]);
    ++c;
  }
  return identity;
}

/// The order of species and of conductors counts, since they are stored by number.
void note_differences(const Json& now, const Json& then, const std::string& key, DeckErrors& errors) {
  if (now == then) return;
  if (!now.is_object() || !then.is_object())
    return errors.add(key, fmt::format("is {}, and the checkpoint has {}", now.dump(), then.dump()));
  if (keys_of(now) != keys_of(then))
    return errors.add(key, fmt::format("has [{}], and the checkpoint has [{}]", fmt::join(keys_of(now), ", "),
                                       fmt::join(keys_of(then), ", ")));
  for (const auto& entry : now.items())
    note_differences(entry.value(), then[entry.key()], child_key(key, entry.key()), errors);
}

std::int64_t step_of(CheckpointReader& checkpoint) {
  std::int64_t step = 0;
  checkpoint.value("step", step);
  return step;
}

void require_fit(const Plan& plan, CheckpointReader& checkpoint) {
  DeckErrors errors = plan.deck.errors;
  Json identity;
  checkpoint.value("identity", identity);
  // As it would read back: bytes that are not UTF-8 are replaced.
  Json now = Json::parse(identity_of(plan).dump(-1, ' ', false, Json::error_handler_t::replace));
  if (now.contains("moments") != identity.contains("moments"))
    errors.add("output.moments", "differs from the checkpoint's, and the history's columns cannot change");
  now.erase("moments");
  identity.erase("moments");
  note_differences(now, identity, "", errors);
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

void write_checkpoint(const Communicator& comm, const Plan& plan, std::int64_t step, const std::string& history,
                      RowStore* store, const std::function<void(Archive&)>& persist) {
  StoredRows stored;
  if (store != nullptr) comm.on_root([&] { stored = store->extend(history); });
  CheckpointWriter writer(comm, plan.partition());
  Json identity = identity_of(plan);
  writer.value("identity", identity);
  persist(writer);
  writer.write(checkpoint_path(plan.directory(), step), history, stored, plan.deck.values["output"]["collective"]);
  const std::vector<std::filesystem::path> files = checkpoints_in(comm, plan.directory());
  comm.on_root([&] {
    for (std::size_t n = 2; n < files.size(); ++n) std::filesystem::remove(files[n]);
  });
}

std::unique_ptr<CheckpointReader> find_checkpoint(const Communicator& comm, const Plan& plan, const Log& log) {
  for (const std::filesystem::path& file : checkpoints_in(comm, plan.directory())) {
    try {
      auto checkpoint = std::make_unique<CheckpointReader>(comm, plan.partition(), file);
      require_fit(plan, *checkpoint);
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
    for (auto file = files.begin(); file != files.end() && *file != checkpoint.path(); ++file)
      std::filesystem::rename(*file, file->string() + ".damaged");
  });
  remove_openpmd_after(comm, plan.directory(), step_of(checkpoint));
}

}  // namespace tuisku
