#include "protocol/seat.h"

#include <unistd.h>

#include <filesystem>
#include <vector>

#include "protocol/base/hash.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

constexpr std::string_view kEditor = "editor";

struct Survey {
  std::set<std::string> taken;
  // Locked by us for now.
  std::vector<Seat> free;
};

Survey SurveySeats(const Locations& locations, std::string_view kind) {
  Survey survey;
  std::error_code error;
  for (std::filesystem::directory_iterator at(locations.seats, error), end; !error && at != end;
       at.increment(error)) {
    std::string name = at->path().filename();
    if (!name.starts_with(kind)) continue;
    StatusOr<Descriptor> lock = TryLock(at->path());
    if (lock.ok() && lock->valid())
      survey.free.push_back({std::move(name), *std::move(lock)});
    else if (lock.ok())
      survey.taken.insert(std::move(name));
  }
  return survey;
}

StatusOr<Seat> Take(const Locations& locations, std::string_view kind) {
  RETURN_IF_ERROR(locations.PrepareState());
  RETURN_IF_ERROR(CreatePrivateFolder(locations.seats));
  Survey survey = SurveySeats(locations, kind);
  if (survey.free.size() == 1 && survey.taken.empty()) return std::move(survey.free.front());
  // With several of one kind, nobody can tell whose the free ones were.
  for (const Seat& seat : survey.free) unlink(JoinPath(locations.seats, seat.name).c_str());
  for (;;) {
    std::string name = fmt::format("{}-{:x}-{:x}", kind, NowNs(), getpid());
    ASSIGN_OR_RETURN(Descriptor lock, TryLock(JoinPath(locations.seats, name)));
    if (lock.valid()) return Seat{std::move(name), std::move(lock)};
  }
}

}  // namespace

StatusOr<Seat> Seat::ForAgent(const Locations& locations, std::string_view client_name) {
  return Take(locations, fmt::format("agent-{:016x}", StableHash(client_name)));
}

StatusOr<Seat> Seat::ForEditor(const Locations& locations) { return Take(locations, kEditor); }

std::set<std::string> Seat::TakenByEditors(const Locations& locations) {
  return SurveySeats(locations, kEditor).taken;
}

}  // namespace tandem
