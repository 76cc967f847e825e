#include "kernels/particles/mailbox.hpp"

#include <stdexcept>

#include "kernels/particles/scan.hpp"

namespace tuisku {
namespace {

KOKKOS_FORCEINLINE_FUNCTION int bucket_of(int key, const Buckets& buckets) {
  const int pair = (key - buckets.first_key) >> 1;
  if (pair < 0 || pair >= buckets.width * buckets.count) return -1;
  return buckets.width == 1 ? pair : pair / buckets.width;
}

/// Calls visit(slot, counter) for each letter in the buckets. In the cpu variant each thread has a run of letters and
/// counters of its own; in the team variant all share one set.
template <class Visit>
void for_each_letter(const char* label, const Mailbox& mail, const Buckets& buckets, Variant variant, Visit visit) {
  const int* keys = mail.keys.data();
  int* tally = mail.tally.data();
  const std::int64_t letters = mail.size - buckets.first_slot, threads = thread_count();
  const std::int64_t length = variant == Variant::cpu ? ceil_div(letters, threads) : 1;
  Kokkos::parallel_for(
      label, Range(0, variant == Variant::cpu ? threads : letters), KOKKOS_LAMBDA(std::int64_t run) {
        const Buckets local = buckets;
        int* counters = tally + (variant == Variant::cpu ? run * local.count : 0);
        const int end = local.first_slot + int(std::min(letters, (run + 1) * length));
        for (int slot = local.first_slot + int(std::min(letters, run * length)); slot < end; ++slot) {
          const int bucket = bucket_of(keys[slot], local);
          if (bucket >= 0)
            visit(slot, variant == Variant::cpu ? counters[bucket]++ : Kokkos::atomic_fetch_add(counters + bucket, 1));
        }
      });
}

void allocate_slots(Mailbox& mail, std::int64_t slots) {
  mail.particles = {};
  mail.keys = mail.order = {};
  mail.particles = allocate<Particle>("tuisku::mailbox::particles", slots);
  mail.keys = allocate<int>("tuisku::mailbox::keys", slots);
  mail.order = allocate<int>("tuisku::mailbox::order", slots);
}

}  // namespace

Mailbox make_mailbox(int slots) {
  Mailbox mail;
  mail.planned = slots;
  allocate_slots(mail, slots);
  mail.first = allocate<int>("tuisku::mailbox::first", 0);
  mail.tally = allocate<int>("tuisku::mailbox::tally", 0);
  return mail;
}

void reserve_slots(Mailbox& mail, std::int64_t count) {
  if (mail.size + count > INT_MAX)
    throw std::length_error("more than 2^31 particles change tiles on one rank in one step; use more ranks");
  reserve(mail.particles, mail.size + count, mail.size);
  reserve(mail.keys, mail.size + count, mail.size);
}

int add_slots(Mailbox& mail, std::int64_t count) {
  reserve_slots(mail, count);
  mail.size += int(count);
  return mail.size - int(count);
}

void empty(Mailbox& mail) {
  constexpr int period = 64;
  mail.fullest = std::max(mail.fullest, mail.size);
  mail.size = 0;
  if (++mail.emptied < period) return;
  const std::int64_t enough = std::int64_t{mail.planned} + mail.fullest;
  if (std::int64_t(mail.keys.size()) > enough + mail.fullest) allocate_slots(mail, enough);
  mail.emptied = mail.fullest = 0;
}

void sort_letters(Mailbox& mail, const Buckets& buckets, Variant variant) {
  const int sets = variant == Variant::cpu ? thread_count() : 1, count = buckets.count;
  reserve(mail.order, mail.size);
  reserve(mail.first, count + 1);
  reserve(mail.tally, std::size_t(sets) * count);
  const Array<int> tally = slice(mail.tally, 0, std::size_t(sets) * count), first = mail.first;
  set_zero(tally);
  for_each_letter("tuisku::mailbox::count", mail, buckets, variant, KOKKOS_LAMBDA(int, int){});
  offsets(
      "tuisku::mailbox::offsets", count, first, KOKKOS_LAMBDA(int bucket) {
        int letters = 0;
        for (int set = 0; set < sets; ++set) letters += tally(set * count + bucket);
        return letters;
      });
  Kokkos::parallel_for(
      "tuisku::mailbox::cursors", Range(0, count), KOKKOS_LAMBDA(int bucket) {
        int cursor = first(bucket);
        for (int set = 0; set < sets; ++set) {
          const int letters = tally(set * count + bucket);
          tally(set * count + bucket) = cursor;
          cursor += letters;
        }
      });
  int* order = mail.order.data();
  for_each_letter(
      "tuisku::mailbox::place", mail, buckets, variant, KOKKOS_LAMBDA(int slot, int place) { order[place] = slot; });
}

void pack(const Mailbox& mail, int count, const Array<Parcel>& parcels) {
  Kokkos::parallel_for(
      "tuisku::mailbox::pack", Range(0, count), KOKKOS_LAMBDA(std::int64_t n) {
        const int slot = mail.order(n);
        parcels(n) = {mail.particles(slot), mail.keys(slot)};
        mail.keys(slot) = Router::discarded;
      });
}

void unpack(const Array<Parcel>& parcels, int count, const Router& router, Mailbox& mail) {
  const int first = add_slots(mail, count);
  Kokkos::parallel_for(
      "tuisku::mailbox::unpack", Range(0, count), KOKKOS_LAMBDA(std::int64_t n) {
        const Parcel& parcel = parcels(n);
        const int key = int(parcel.key);
        mail.particles(first + n) = parcel.particle;
        mail.keys(first + n) = router.key(parcel.particle.x, router.kind(key), Router::lost(key));
      });
}

}  // namespace tuisku
