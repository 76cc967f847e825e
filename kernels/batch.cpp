#include "kernels/batch.hpp"

#include <cstring>
#include <exception>

#include "kernels/dense/symv_tasks.hpp"
#include "kernels/grid/algebra_tasks.hpp"
#include "kernels/grid/boltzmann_tasks.hpp"
#include "kernels/grid/indexed_tasks.hpp"
#include "kernels/grid/level_tasks.hpp"
#include "kernels/grid/reduction_tasks.hpp"
#include "kernels/grid/stencil_tasks.hpp"
#include "kernels/particles/store/book_tasks.hpp"

namespace tuisku {
namespace {

int open_batches = 0;
bool is_replay_open = false;

}  // namespace

Batch::Batch() { ++open_batches; }

bool joins_batch(std::int64_t elements) {
  return is_replay_open || (open_batches > 0 && elements <= most_batched_elements);
}

#if TUISKU_CPU_VARIANT

Batch::~Batch() { --open_batches; }

void flush_batch() {}

void Replay::run(const std::function<void()>& work) {
  is_replay_open = true;
  work();
  is_replay_open = false;
}

#else

// clang-format off
#define TUISKU_TASKS(TASK)                                                                                             \
  TASK(Words) TASK(Upload) TASK(Combination) TASK(Conversion) TASK(SquareRoot) TASK(SparseProduct) TASK(DenseProduct)  \
  TASK(IndexedCopy<float>) TASK(IndexedCopy<double>) TASK(IndexedSum<float>) TASK(IndexedSum<double>)                  \
  TASK(Spread<float>) TASK(Spread<double>) TASK(Collect<float>) TASK(Collect<double>)                                  \
  TASK(Dot) TASK(CompensatedSum) TASK(LargestMagnitude) TASK(RowSums) TASK(Residual) TASK(CgProducts) TASK(CgUpdate)   \
  TASK(Permittivity) TASK(FirstSweep) TASK(SmallSmoothing<true>) TASK(SmallSmoothing<false>) TASK(Resample)            \
  TASK(SmallOperator) TASK(SmallRounding) TASK(SmallRoundedOperator) TASK(SmallResponse) TASK(Tangent)                 \
  TASK(TakeCounts) TASK(BinCounts) TASK(TakeCharge)
// clang-format on

namespace {

/// A task is stored as a header, and then its bytes in whole words.
using Word = std::uint64_t;
struct Header {
  int kind, words;
};

/// Stands for the tasks of a Replay.
struct Recorded {
  const Word* words;
  int count;
};

template <class... Tasks>
struct TaskList {
  template <class Task>
  static constexpr int kind_of() {
    int kind = 0;
    (void)((std::is_same_v<Task, Tasks> || ++kind == 0) || ...);
    return kind;
  }

  template <class Act>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(int kind, const Word* bytes, const Act& act) {
    int next = 0;
    ((kind == next++ ? act(*reinterpret_cast<const Tasks*>(bytes)) : void()), ...);
  }
};

#define TUISKU_WITH_COMMA(Task) Task,
using AllTasks = TaskList<TUISKU_TASKS(TUISKU_WITH_COMMA) Recorded>;

/// One thread's share of any task, which it takes by value so that its fields are read once.
struct Share {
  const Team& team;
  TeamTotals& totals;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Recorded& /*done by the caller*/) const {}

  template <class Task>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Task task) const {
    if constexpr (is_summation<Task>) {
      for (int group = 0; group < task.groups; ++group) sum_in_team(team, task, group, totals);
    } else {
      for (int piece = team.team_rank(); piece < task.pieces(); piece += team.team_size()) task(piece);
    }
  }
};

/// The tasks travel as the kernel's arguments, which hold 4 kB with Kokkos' own.
struct BatchKernel {
  static constexpr int threads = roomy_team_size, capacity = 440;
  struct Scratch {
    Word words[capacity];
    TeamTotals totals;
  };

  int count = 0;
  Word words[capacity];

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    Scratch& shared = *scratch<Scratch>(team, 1);
    for (int n = team.team_rank(); n < count; n += threads) shared.words[n] = words[n];
    team.team_barrier();
    constexpr int recorded = AllTasks::kind_of<Recorded>();
    for (int at = 0; at < count; at += header_of(shared.words + at).words) {
      Recorded run{shared.words + at, header_of(shared.words + at).words};
      if (header_of(run.words).kind == recorded) run = *reinterpret_cast<const Recorded*>(run.words + 1);
      for (const Word* task = run.words; task < run.words + run.count; task += header_of(task).words) {
        AllTasks::visit(header_of(task).kind, task + 1, Share{team, shared.totals});
        team.team_barrier();  // where a launch would have ended
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Header header_of(const Word* task) {
    return *reinterpret_cast<const Header*>(task);
  }
};

BatchKernel waiting;
std::vector<Word> being_recorded;

Word* make_room_for(int words) {
  if (is_replay_open) return &*being_recorded.insert(being_recorded.end(), words, 0);
  if (waiting.count + words > BatchKernel::capacity) flush_batch();
  return waiting.words + std::exchange(waiting.count, waiting.count + words);
}

}  // namespace

// While an exception unwinds, the tasks' arrays may be gone.
Batch::~Batch() {
  if (std::uncaught_exceptions() > 0) waiting.count = 0;
  if (--open_batches == 0) flush_batch();
}

template <class Task>
void add_to_batch(const Task& task) {
  static_assert(std::is_trivially_copyable_v<Task> && alignof(Task) <= sizeof(Word));
  const Header header{AllTasks::kind_of<Task>(), 1 + int(ceil_div(sizeof task, sizeof(Word)))};
  Word* const place = make_room_for(header.words);
  std::memcpy(place, &header, sizeof header);
  std::memcpy(place + 1, &task, sizeof task);
}

#define TUISKU_INSTANTIATE(Task) template void add_to_batch(const Task&);
TUISKU_TASKS(TUISKU_INSTANTIATE)

void flush_batch() {
  if (waiting.count == 0) return;
  Kokkos::parallel_for("tuisku::batch::small_kernels",
                       teams_of<BatchKernel::threads, BatchKernel::Scratch>(1, BatchKernel::threads), waiting);
  waiting.count = 0;
}

struct Replay::Recording {
  Array<Word> words;
};

void Replay::run(const std::function<void()>& work) {
  const Batch batch;
  if (!recording_) {
    is_replay_open = true;
    work();
    is_replay_open = false;
    recording_ =
        std::make_shared<Recording>(Recording{to_device("tuisku::batch::replay", std::exchange(being_recorded, {}))});
  }
  add_to_batch(Recorded{recording_->words.data(), int(recording_->words.size())});
}

#endif

}  // namespace tuisku
