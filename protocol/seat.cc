#include "protocol/seat.h"

#include <filesystem>

#include "protocol/base/hash.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

constexpr std::string_view kEditor = "editor";

StatusOr<Seat> TakeFirstFree(const Locations& locations, std::string_view kind) {
  RETURN_IF_ERROR(locations.PrepareState());
  RETURN_IF_ERROR(CreatePrivateFolder(locations.seats));
  for (size_t number = 1;; ++number) {
    std::string name = fmt::format("{}-{}", kind, number);
    ASSIGN_OR_RETURN(Descriptor lock, TryLock(JoinPath(locations.seats, name)));
    if (lock.valid()) return Seat{std::move(name), std::move(lock)};
  }
}

}  // namespace

StatusOr<Seat> Seat::ForAgent(const Locations& locations, std::string_view client_name) {
  return TakeFirstFree(locations, fmt::format("agent-{:016x}", StableHash(client_name)));
}

StatusOr<Seat> Seat::ForEditor(const Locations& locations) {
  return TakeFirstFree(locations, kEditor);
}

std::set<std::string> Seat::TakenByEditors(const Locations& locations) {
  std::set<std::string> taken;
  std::error_code error;
  for (std::filesystem::directory_iterator at(locations.seats, error), end; !error && at != end;
       at.increment(error)) {
    std::string name = at->path().filename();
    if (!name.starts_with(kEditor)) continue;
    const StatusOr<Descriptor> lock = TryLock(at->path());
    if (lock.ok() && !lock->valid()) taken.insert(std::move(name));
  }
  return taken;
}

}  // namespace tandem
