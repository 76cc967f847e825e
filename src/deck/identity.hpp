// Whether a deck can go on from a checkpoint. The schema's table says which keys may change.
#pragma once

#include "src/deck/deck.hpp"

namespace tuisku {

/// The deck as a checkpoint keeps it. In place of a conductor's `potential` it has its group, which is negative if the
/// potential is given. In place of a file's name it has its checksum: there is one for each conductor, dielectric and
/// region of a source in turn.
Json identity_of(const Deck& deck, const std::vector<int>& groups, const std::vector<std::uint64_t>& file_checksums);

/// A checkpoint's deck, with what its release meant by the keys that it did not have yet.
Json upgraded_identity(Json stored);

/// Gives a resolved deck the stored values of the keys that it leaves out, or leaves to `auto`.
void take_stored_values(const Json& stored, const DeckErrors& errors, Json& deck);

/// Of two resolved decks, whatever their order.
std::vector<std::string> differing_keys(const Json& one, const Json& other);

/// Adds an error for each key that may not change and has. A key that the checkpoint lacks had its default.
void compare_identities(const Json& now, const Json& stored, DeckErrors& errors);

}  // namespace tuisku
