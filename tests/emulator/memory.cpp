// Device memory is mapped twice: for kernels, and closed while none runs; and for copies. For each four bytes, a shadow
// holds the stretch that last wrote them, read them, and changed them atomically.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <utility>

#include "tests/emulator/device.hpp"

extern "C" const char __executable_start[], _end[];

namespace emulator {
namespace {

using Shadow = std::array<std::uint32_t, 3>;  ///< by Access; all zero outside the arrays
constexpr Shadow untouched{1, 1, 1};
constexpr std::uint32_t poison = 0x7FF77FF7;  // NaN in both precisions, and an index past any array
constexpr std::size_t page = 4096, span = std::size_t{1} << 35;

template <class T>
T* map(std::size_t bytes, int protection, int file) {
  const int kind = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
  void* start = mmap(nullptr, bytes, protection, kind | MAP_NORESERVE, file, 0);
  if (start == MAP_FAILED) fail("cannot map the device's memory");
  return static_cast<T*>(start);
}

int make_file() {
  const int file = memfd_create("emulated GPU", MFD_CLOEXEC);
  return ftruncate(file, span) == 0 ? file : -1;
}

const int file = make_file();
char* const for_kernels = map<char>(span, PROT_NONE, file);
char* const for_copies = map<char>(span, PROT_READ | PROT_WRITE, file);
Shadow* const shadows = map<Shadow>(span / 4 * sizeof(Shadow), PROT_READ | PROT_WRITE, -1);

struct Block {
  std::string label;
  std::size_t bytes;
};
std::map<std::size_t, Block> blocks;  // by offset
std::size_t used = 0;
std::map<const char*, std::size_t> pinned;

std::size_t offset_of(const void* address) { return std::uintptr_t(address) - std::uintptr_t(for_kernels); }
std::size_t words(std::size_t bytes) { return (bytes + 3) / 4; }
/// With a gap before the next array.
std::size_t extent(std::size_t bytes) { return (bytes / page + 2) * page; }

void on_fault(int, siginfo_t* info, void*) {
  if (on_device(info->si_addr)) fail("the host touches the device's array '" + label_at(info->si_addr) + "'");
  std::signal(SIGSEGV, SIG_DFL);
}

const int handled = [] {
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGSEGV, &action, nullptr);
}();

/// Whether it belongs to an earlier team of this launch, or to another thread of this round.
bool unordered(std::uint32_t stretch) {
  const Stretches& s = stretches;
  return bool(int(stretch - s.launch < s.team - s.launch) | int(stretch >= s.round && stretch != s.now));
}

bool is_pinned(const void* address, std::size_t bytes) {
  const auto* start = static_cast<const char*>(address);
  const auto next = pinned.upper_bound(start);
  return next != pinned.begin() && start + bytes <= std::prev(next)->first + std::prev(next)->second;
}

[[noreturn, gnu::noinline]] void refuse(const char* fault, const void* address) {
  fail(on_device(address) ? fault + (" '" + label_at(address) + "'") : fault);
}

}  // namespace

void fail(const std::string& fault) {
  std::fprintf(stderr, "Emulated GPU: %s%s\n", running != nullptr ? ("in " + running->label + ", ").c_str() : "",
               fault.c_str());
  std::abort();
}

std::size_t total_bytes() { return std::size_t(setting("MEGABYTES", 2000)) * 1'000'000; }
std::size_t used_bytes() { return used; }
bool on_device(const void* address) { return offset_of(address) < span; }

void* allocate(const std::string& label, std::size_t bytes) {
  const char* exhausted_at = std::getenv("TUISKU_EMULATED_NO_ROOM_FOR");
  if (used + bytes > total_bytes() || (exhausted_at != nullptr && label == exhausted_at))
    throw std::runtime_error("the emulated GPU has no room for " + label);
  std::size_t offset = page;
  for (const auto& [start, block] : blocks)
    if (offset + extent(bytes) > start) offset = start + extent(block.bytes);
  blocks[offset] = {label, bytes};
  used += bytes;
  renew(for_kernels + offset, bytes);
  return for_kernels + offset;
}

void pin(const void* data, std::size_t bytes) {
  pinned[static_cast<const char*>(data)] = bytes;
  if (bytes == 0) pinned.erase(static_cast<const char*>(data));
}

void release(void* data) {
  const std::size_t offset = offset_of(data), bytes = extent(blocks.at(offset).bytes);
  used -= blocks.extract(offset).mapped().bytes;
  madvise(for_copies + offset, bytes, MADV_REMOVE);
  madvise(shadows + offset / 4, bytes / 4 * sizeof(Shadow), MADV_DONTNEED);
}

void renew(void* data, std::size_t bytes) {
  std::fill_n(reinterpret_cast<std::uint32_t*>(for_copies + offset_of(data)), words(bytes), poison);
  std::fill_n(shadows + offset_of(data) / 4, words(bytes), untouched);
}

void forget_stretches() {
  for (const auto& [offset, block] : blocks) std::fill_n(shadows + offset / 4, words(block.bytes), untouched);
  stretches = {2, 2, 2, 2, 2};
}

std::string label_at(const void* address) {
  const auto next = blocks.upper_bound(offset_of(address));
  return next == blocks.begin() ? "" : std::prev(next)->second.label;
}

void* engine_address(const void* address, std::size_t bytes) {
  if (bytes == 0) return for_copies;
  if (!on_device(address)) fail("the host's memory is passed as the device's");
  const std::size_t offset = offset_of(address);
  const auto next = blocks.upper_bound(offset);
  if (next == blocks.begin() || offset + bytes > std::prev(next)->first + std::prev(next)->second.bytes)
    refuse("a copy runs past the array", address);
  return for_copies + offset;
}

void open_memory(bool to_kernels) {
  static bool open = false;
  if (std::exchange(open, to_kernels) != to_kernels)
    mprotect(for_kernels, span, to_kernels ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void check(const void* address, std::size_t bytes, Access access) {
  if (!on_device(address)) {
    if (access != Access::write || !is_pinned(address, bytes)) refuse("a thread touches the host's memory", address);
    return;
  }
  Shadow* const first = shadows + offset_of(address) / 4;
  for (Shadow* shadow = first; shadow != first + words(bytes); ++shadow) {
    if ((*shadow)[0] == 0) refuse("a thread touches memory past the array", address);
    if (bytes < 4) return;  // its neighbours share the shadow
    const bool written = unordered((*shadow)[0]), read = unordered((*shadow)[1]), changed = unordered((*shadow)[2]);
    if (written || (read && access != Access::read) || (changed && access != Access::atomic))
      refuse("two threads race for", address);
    if (!read && !changed) (*shadow)[int(access)] = stretches.now;
  }
}

[[gnu::always_inline]] inline void watch(const void* address, std::size_t bytes, Access access) {
  const auto at = std::uintptr_t(address);
  if (running != nullptr && std::uintptr_t(launch_frame) - at > stack_bytes &&
      at - std::uintptr_t(__executable_start) >= std::uintptr_t(_end - __executable_start))
    check(address, bytes, access);
}

// What GCC calls for each access under -fsanitize=thread.
extern "C" {
#define HOOKS(bytes)                                                                               \
  [[gnu::flatten]] void __tsan_read##bytes(void* address) { watch(address, bytes, Access::read); } \
  [[gnu::flatten]] void __tsan_write##bytes(void* address) { watch(address, bytes, Access::write); }
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16) void __tsan_read_range(void* address, std::size_t bytes) {
  watch(address, bytes, Access::read);
}
void __tsan_write_range(void* address, std::size_t bytes) { watch(address, bytes, Access::write); }
void __tsan_init() {}
void __tsan_vptr_update(void*, void*) {}
// The C++ library's own atomics, on the host.
char __tsan_atomic8_load(const char* value, int) { return __atomic_load_n(value, __ATOMIC_SEQ_CST); }
long __tsan_atomic64_load(const long* value, int) { return __atomic_load_n(value, __ATOMIC_SEQ_CST); }
int __tsan_atomic32_fetch_add(int* value, int term, int) { return __atomic_fetch_add(value, term, __ATOMIC_SEQ_CST); }
}

}  // namespace emulator
