// A seat is a locked file that a bridge holds for as long as it lives, whatever becomes of the
// daemon. It is who a client is: two agents of one name sit in different seats, and an agent that
// is restarted gets its seat back, and with it its edits to undo. A daemon that starts learns
// from the taken seats which editors it has yet to hear from.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "protocol/locations.h"

namespace tandem {

struct Seat {
  // Each takes over the seat that its one predecessor left, or else makes a new one.
  static StatusOr<Seat> ForAgent(const Locations& locations, std::string_view client_name);
  static StatusOr<Seat> ForEditor(const Locations& locations);

  static std::set<std::string> TakenByEditors(const Locations& locations);

  std::string name;
  Descriptor lock;
};

}  // namespace tandem
