#include "index/lookup/search.h"

#include <algorithm>

#include "index/lookup/listing.h"
#include "index/syntax/data.h"
#include "index/syntax/may_define.h"
#include "protocol/base/find.h"

namespace tandem {
namespace {

// With more files waiting than this, an impatient query does not even start on them.
constexpr size_t kMostFilesWorthTrying = 1000;
constexpr size_t kMostFailuresKept = 3;

std::vector<ContentId> StoredCandidates(const StoreReader& store, std::string_view name,
                                        Search::Interest interest) {
  const bool definitions_only = interest == Search::Interest::kDefinition;
  std::vector<ContentId> contents;
  if (definitions_only) {
    for (const TermHit& hit : store.Definers(name)) contents.push_back(hit.content);
    if (store.UnparsedCount() == 0) return contents;
  }
  for (const ContentId content : store.Mentioners(name)) {
    const bool is_source = IsCode(store.Content(content).value_or(ContentRecord()).language);
    if (definitions_only ? store.IsUnparsed(content) : is_source && !store.TimedOut(content)) {
      contents.push_back(content);
    }
  }
  return contents;
}

// Thousands of files may use a name, and outlining one takes twenty times as long as this.
void KeepPossibleDefiners(const Snapshot& snapshot, const Cancellation& stop, std::string_view name,
                          std::vector<std::string>& paths) {
  snapshot.InParallel(paths.size(), [&](size_t index) {
    if (stop.ShouldStop()) return;
    const StatusOr<DocumentPtr> loaded = snapshot.Load(paths[index]);
    if (!loaded.ok()) return;
    const Document& document = **loaded;
    // Telling a header's language takes a pass of its own.
    if (!Holds(document.text(), name) || !MayDefine(document.language(), document.text(), name)) {
      paths[index].clear();
    }
  });
  std::erase(paths, "");
}

}  // namespace

StatusOr<Outlined> Search::Open(const std::string& path) const {
  ASSIGN_OR_RETURN(DocumentPtr document, snapshot_.Load(path));
  ASSIGN_OR_RETURN(OutlinePtr outline, snapshot_.OutlineOf(*document, stop_));
  return Outlined{std::move(document), std::move(outline)};
}

void Search::ForEachCandidate(std::string_view name, Interest interest, const std::string& scope,
                              const Visitor& visit) {
  if (!scope.empty() && KindOfPath(snapshot_, scope) == PathKind::kFile) {
    // Data and prose hold no uses of a name.
    if (interest == Interest::kMention && IsData(scope)) return;
    return ForEachOf({scope}, name, visit);
  }
  std::vector<std::string> paths;
  snapshot_.WithStore([&](const StoreReader& store) {
    for (const ContentId content : StoredCandidates(store, name, interest)) {
      for (std::string& path : snapshot_.PathsOf(store, content, scope)) {
        paths.push_back(std::move(path));
      }
    }
  });
  for (std::string& path : snapshot_.UnstoredSources(scope)) paths.push_back(std::move(path));
  if (interest == Interest::kDefinition && snapshot_.progress().is_substantial()) {
    KeepPossibleDefiners(snapshot_, stop_, name, paths);
  }
  ForEachOf(paths, name, visit);
}

void Search::ForEachUnindexed(std::string_view scope, const Visitor& visit) {
  std::vector<std::string> paths = snapshot_.UnstoredSources(scope);
  const auto too_many = [&] { return patience_ && paths.size() > kMostFilesWorthTrying; };
  snapshot_.WithStore([&](const StoreReader& store) {
    store.ForEachUnparsed([&](ContentId content) {
      for (std::string& path : snapshot_.PathsOf(store, content, scope)) {
        paths.push_back(std::move(path));
      }
      return !too_many();
    });
  });
  if (too_many() || !Visit(paths, {}, patience_ ? stop_.Within(*patience_) : stop_, visit)) {
    lacks_outlines_ = true;
  }
}

void Search::ForEachOf(const std::vector<std::string>& paths, std::string_view needle,
                       const Visitor& visit) {
  if (!Visit(paths, needle, stop_, visit)) ran_out_of_time_ = true;
}

bool Search::Visit(const std::vector<std::string>& paths, std::string_view needle,
                   const Cancellation& stop, const Visitor& visit) {
  std::atomic<bool> finished = true;
  snapshot_.InParallel(paths.size(), [&](size_t index) {
    if (!finished || stop.ShouldStop()) {
      finished = false;
      return;
    }
    const StatusOr<DocumentPtr> document = snapshot_.Load(paths[index]);
    if (!document.ok()) {
      // A file that has just been deleted holds nothing that the answer lacks.
      if (CodeOf(document.status()) != ErrorCode::kPathNotFound) NoteFailure(document.status());
      return;
    }
    if (!Holds((*document)->text(), needle)) return;
    const StatusOr<OutlinePtr> outline = snapshot_.OutlineOf(**document, stop);
    if (outline.ok()) return visit({*document, *outline});
    if (stop.ShouldStop()) {
      finished = false;
    } else {
      NoteFailure(outline.status());
    }
  });
  return finished;
}

bool Search::OutOfTime() {
  if (stop_.ShouldStop()) ran_out_of_time_ = true;
  return ran_out_of_time_;
}

void Search::NoteFailure(const Status& failure) {
  if (OutOfTime()) return;
  const std::string message(MessageOf(failure));
  const std::lock_guard lock(mutex_);
  if (failures_.size() < kMostFailuresKept &&
      std::count(failures_.begin(), failures_.end(), message) == 0) {
    failures_.push_back(message);
  }
}

std::vector<std::string> Search::failures() const {
  const std::lock_guard lock(mutex_);
  return failures_;
}

}  // namespace tandem
