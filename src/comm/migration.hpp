// Carries the mailbox's letters to the ranks that they are for.
#pragma once

#include "kernels/particles/mailbox.hpp"
#include "src/comm/domain.hpp"

namespace tuisku {

/// Letters hop between neighbouring ranks until none is under way, so a particle may cross any number of blocks.
class Migration {
 public:
  explicit Migration(const Domain& domain);

  /// Collective. Afterwards every letter in the mailbox is addressed to this rank.
  void run(const Router& router, Mailbox& mail, Variant variant);

 private:
  /// Sends the sorted letters one hop, and appends what arrives.
  void hop(const Router& router, Mailbox& mail);

  Communicator comm_;
  std::array<int, Router::directions + 1> first_{};
  std::array<int, Router::directions> leaving_{}, arriving_{};
  /// One message to and from each neighbour, for the counts. The tag is the direction of travel.
  std::vector<Message> count_sends_, count_receives_, sends_, receives_;
  Array<Parcel> out_, in_;
  Transit transit_;
};

}  // namespace tuisku
