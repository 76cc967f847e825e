// Teams run one after another, and a team's threads as coroutines from barrier to barrier, both in a seeded order.
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <list>
#include <numeric>
#include <random>
#include <utility>

#include "tests/emulator/device.hpp"

namespace emulator {
namespace {

constexpr int most_threads = 1024, most_scratch = 48 << 10;

std::mt19937_64 chance(setting("SEED", 1));

/// Calls visit(0 … count − 1), from a random start in a random stride.
template <class Visit>
void shuffled(std::int64_t count, Visit visit) {
  if (count == 0) return;
  auto n = std::int64_t(chance() % count), stride = std::int64_t(chance() % count);
  while (std::gcd(stride, count) != 1) ++stride;
  for (std::int64_t done = 0; done < count; ++done, n += stride - (n + stride >= count ? count : 0)) visit(n);
}

// swapcontext would make a system call at each switch, so ucontext only starts the coroutines.
using Place = std::array<void*, 5>;
[[gnu::noinline]] void jump(Place& to) { __builtin_longjmp(to.data(), 1); }
// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): or GCC would trust registers to survive the other threads
[[gnu::noipa]] void go(Place& from, Place& to) {
  if (__builtin_setjmp(from.data()) == 0) jump(to);
}

alignas(64) char stacks[most_threads][stack_bytes];
Place scheduler, places[most_threads];
int current = 0, waiting = 0;
std::int64_t current_team = 0;
const void* closure = nullptr;

void thread_main() {
  for (const int rank = current;; go(places[rank], scheduler)) running->thread(closure, current_team, rank);
}

[[gnu::noinline]] void resume(int rank) {
  current = rank;
  static std::array<bool, most_threads> begun{};
  if (std::exchange(begun[rank], true)) return go(scheduler, places[rank]);
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = {stacks[rank], 0, stack_bytes};
  makecontext(&context, thread_main, 0);
  if (__builtin_setjmp(scheduler.data()) == 0) setcontext(&context);
}

/// What the lanes of the running warp offer in a shuffle, and what they offered in the one before.
std::array<double, lanes> offered, exchanged;
int shuffling = 0;

/// Until all its lanes have reached a barrier or ended.
void run_warp(int warp, int size) {
  do {
    shuffling = 0;
    shuffled(size, [=](int lane) {
      stretches.now = stretches.round + warp * lanes + lane;
      resume(warp * lanes + lane);
    });
    exchanged = offered;
  } while (shuffling == lanes);
  if (shuffling > 0) fail("only some of a warp's lanes reach a shuffle");
}

void begin_round(int threads) {
  stretches.round = stretches.next;
  stretches.next += threads;
}

void run_team(const Kernel& kernel, std::int64_t team) {
  stretches.team = stretches.next;
  if (!kernel.has_barriers) {
    begin_round(kernel.threads);
    return shuffled(kernel.threads, [&](int rank) {
      stretches.now = stretches.round + rank;
      kernel.thread(closure, team, rank);
    });
  }
  current_team = team;
  renew(team_scratch(), kernel.scratch_bytes);
  do {
    waiting = 0;
    begin_round(kernel.threads);
    shuffled((kernel.threads + lanes - 1) / lanes,
             [&](int warp) { run_warp(warp, std::min(lanes, kernel.threads - warp * lanes)); });
  } while (waiting == kernel.threads);
  if (waiting > 0) fail("only some of a team's threads reach a barrier");
}

std::list<Stream> streams(1);

}  // namespace

long setting(const std::string& name, long otherwise) {
  const char* text = std::getenv(("TUISKU_EMULATED_" + name).c_str());
  return text != nullptr ? std::stol(text) : otherwise;
}

Stream* default_stream() { return &streams.front(); }
Stream* make_stream() { return &streams.emplace_back(); }

void finish(Stream* stream) {
  for (; !stream->empty(); stream->pop_front()) stream->front()();
  open_memory(false);
}

void finish_all() {
  shuffled(std::int64_t(streams.size()), [](std::int64_t n) { finish(&*std::next(streams.begin(), n)); });
}

void run(const Kernel& kernel) {
  if (kernel.threads > most_threads || kernel.scratch_bytes > most_scratch) fail(kernel.label + " asks for too much");
  if (stretches.next > 1U << 31) forget_stretches();
  stretches.launch = stretches.next;
  launch_frame = static_cast<const char*>(__builtin_frame_address(0));
  alignas(64) std::array<char, 4096> arguments;
  if (kernel.closure.size() > arguments.size())
    fail(kernel.label + " has more than the 4 kB of arguments that a launch can take");
  closure = std::memcpy(arguments.data(), kernel.closure.data(), kernel.closure.size());
  open_memory(true);
  running = &kernel;
  shuffled(kernel.teams, [&](std::int64_t team) { run_team(kernel, team); });
  running = nullptr;
}

void barrier() {
  ++waiting;
  go(places[current], scheduler);
}

double shuffle(double value, int apart) {
  const int rank = current;
  offered[rank % lanes] = value;
  ++shuffling;
  go(places[rank], scheduler);
  return exchanged[(rank ^ apart) % lanes];
}

char* team_scratch() {
  static char* const memory = static_cast<char*>(allocate("a team's scratch memory", most_scratch));
  return memory;
}

void hand_over(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

}  // namespace emulator
