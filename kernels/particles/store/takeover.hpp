// A store for a block whose cuts have moved, made from the pages of the store before.
#pragma once

#include "kernels/particles/store/store.hpp"

namespace tuisku {

/// A tile that has kept its place keeps its pages, so its particles are never touched. The others' pages are emptied
/// into the mover buffer, a batch at a time, and are then free for the particles that arrive.
class Takeover {
 public:
  /// Gives `store`, which must be new and have no pages, the pool of `earlier`.
  Takeover(const PooledStore& earlier, PooledStore& store);

  /// That are yet to be emptied.
  [[nodiscard]] int pages_left() const { return int(left_.size()); }
  /// Empties up to so many. 100 bytes a particle.
  void empty_pages(int count, const Router& router, MoverBuffer& movers);

  struct FilledPage {
    PageOffset offset;
    int particles, species;
  };

 private:
  PooledStore& store_;
  std::vector<FilledPage> left_;
};

}  // namespace tuisku
