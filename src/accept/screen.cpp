#include "src/accept/trials.hpp"
#include "src/comm/waiting.hpp"

namespace tuisku {
namespace {

constexpr double round_seconds = 0.5, least_turn_seconds = 0.005;
constexpr int least_turns = 3;

/// One rank's go at a trial. After a wrong answer it does no more, and has no speed.
class Candidate {
 public:
  explicit Candidate(const std::function<Trial()>& make) {
    attempt([&] { trial_ = make(); });
  }

  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] double error() const { return error_; }

  double seconds_of(std::int64_t calls) {
    const Kokkos::Timer timer;
    attempt([&] {
      for (std::int64_t n = 0; n < calls; ++n) trial_.call();
    });
    wait_for_device();
    Waiting::note_progress();
    return timer.seconds();
  }

  /// The best turn's speed. The answer is checked at the end.
  double round(std::int64_t calls) {
    double best = std::numeric_limits<double>::infinity();
    const Kokkos::Timer timer;
    for (int turn = 0; !failed() && (turn < least_turns || timer.seconds() < round_seconds); ++turn)
      best = std::min(best, seconds_of(calls));
    attempt([&] { error_ = std::max(trial_.error(), error_); });
    return failed() ? 0 : trial_.work * double(calls) / best;
  }

  [[nodiscard]] bool failed() const { return !(error_ <= trial_.tolerance); }

 private:
  void attempt(const std::function<void()>& work) {
    try {
      if (!failed()) work();
    } catch (const Failure&) {
      error_ = std::numeric_limits<double>::infinity();
    }
  }

  Trial trial_{};
  double error_ = 0;
};

void screen(Acceptance& test, const std::function<Trial()>& make) {
  const Communicator& comm = test.comm;
  Candidate candidate(make);
  const Trial& trial = candidate.trial();
  // A rank that failed in the building has no trial, so what all need of it comes from one that has.
  const std::string name = comm.first_given(trial.name), unit = comm.first_given(trial.unit);
  const double tolerance = comm.max(trial.tolerance);
  const bool compared = comm.max(int(trial.answer != nullptr)) == 1;

  const double first = comm.min(candidate.failed() ? 1 : candidate.seconds_of(1));
  const std::vector<double> answers = comm.from_every_rank(compared && !candidate.failed() ? trial.answer() : 0);
  const auto calls = std::int64_t(std::ceil(least_turn_seconds / std::max(first, 1e-6)));
  test.rank(name, unit, [&] {
    const double speed = candidate.round(calls);
    test.health.sample();
    return comm.from_every_rank(speed);
  });

  bool pinned = false;
  const std::vector<double> errors = comm.from_every_rank(candidate.error());
  for (int rank = 0; rank < comm.size(); ++rank) {
    test.findings.check({name + " answer", errors[rank], 0, tolerance});
    if (errors[rank] <= tolerance) continue;
    pinned = true;
    test.findings.blame(rank, true,
                        std::isfinite(errors[rank])
                            ? fmt::format("{}: off the known answer by {:.3g}", name, errors[rank])
                            : name + ": a step's check failed, or a value is not a number");
  }
  if (!compared || pinned) return;
  const std::vector<int> odd = odd_ones_out(answers, 1e-9);
  test.findings.check({name + " ranks that disagree", double(odd.size()), 0, 0});
  for (const int rank : odd) test.findings.blame(rank, true, name + ": its answer differs from the other ranks'");
}

}  // namespace

void screen_ranks(Acceptance& test) {
  for (const auto& make : trials(test.load, test.fault)) screen(test, make);
}

}  // namespace tuisku
