#include "index/model/indexer.h"

#include <algorithm>

#include "protocol/base/log.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Large word batches make a smaller index; small ones keep every core busy to the end.
constexpr uint64_t kLeastWordBatchBytes = 1 << 20;
constexpr uint64_t kMostWordBatchBytes = 24 << 20;
// What opening a file costs, as bytes read.
constexpr uint64_t kFileOverheadBytes = 2048;
constexpr uint64_t kMostOutlineBatchBytes = 4 << 20;
constexpr size_t kMostOutlineBatchFiles = 256;
// For the progress figure, parsing a file counts as this many times reading it.
constexpr size_t kParseCost = 5;
constexpr auto kRetryDelay = std::chrono::seconds(5);

}  // namespace

std::string IndexProgress::Describe() const {
  if (!failure.ok()) return std::string(MessageOf(failure));
  return complete() ? "complete" : Count(files_to_read + files_to_parse, "file") + " to go";
}

Indexer::Indexer(Root root, Parser& parser, size_t threads, std::function<void()> on_progress)
    : root_(std::move(root)),
      parser_(parser),
      threads_(threads),
      on_progress_(std::move(on_progress)),
      view_{std::make_shared<Backlog>(), nullptr},
      workers_("index", threads, ThreadPool::Priority::kBackground) {
  for (size_t i = 0; i < threads; ++i) workers_.Post([this] { Work(); });
}

void Indexer::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (stop_.cancelled()) return;
    stop_.Cancel();
  }
  wake_.notify_all();
  workers_.Join();
  if (view_.store != nullptr) view_.store->Seal();
}

void Indexer::Restart(const std::function<StatusOr<std::shared_ptr<Store>>()>& open) {
  const std::lock_guard writer(writer_mutex_);
  const StatusOr<std::shared_ptr<Store>> store = open();
  if (!store.ok()) Log(LogLevel::kError, "no index: {}", MessageOf(store.status()));
  const std::lock_guard lock(mutex_);
  view_ = {std::make_shared<Backlog>(), store.value_or(nullptr)};
  failure_ = store.ok() ? OkStatus()
                        : Error(CodeOf(store.status()),
                                "{}; remove the cause, then run `tandem index --clear`",
                                MessageOf(store.status()));
  retry_at_ = {};
  claimed_contents_.clear();
  unparsed_ = store.ok() ? StoreReader(*(*store)->Read()).UnparsedCount() : 0;
  most_work_ = RemainingWork();
  wake_.notify_all();
}

void Indexer::Add(std::vector<ChangePtr> changes) {
  if (changes.empty()) return;
  const std::lock_guard lock(mutex_);
  view_.backlog = std::make_shared<Backlog>(view_.backlog->With(std::move(changes)));
  most_work_ = std::max(most_work_, RemainingWork());
  wake_.notify_all();
}

void Indexer::Distrust(std::span<const std::string> paths) {
  // The caller knows these paths from a transaction that may be old by now.
  const std::lock_guard lock(mutex_);
  if (view_.store == nullptr) return;
  const std::unique_ptr<lmdb::Transaction> transaction = view_.store->Read();
  std::vector<ChangePtr> changes;
  for (const std::string& path : paths) {
    const std::optional<FileRecord> file = StoreReader(*transaction).File(path);
    if (file && file->skip != Skip::kSymlink && view_.backlog->Find(path) == nullptr) {
      changes.push_back(std::make_shared<Change>(Change{.file = {path, file->stamp}}));
    }
  }
  view_.backlog = std::make_shared<Backlog>(view_.backlog->With(std::move(changes)));
  wake_.notify_all();
}

Indexer::View Indexer::view() const {
  const std::lock_guard lock(mutex_);
  return view_;
}

size_t Indexer::RemainingWork() const {
  return view_.backlog->changes().size() * (1 + kParseCost) + unparsed_ * kParseCost;
}

IndexProgress Indexer::progress() const {
  const std::lock_guard lock(mutex_);
  const size_t remaining = RemainingWork();
  const size_t total = std::max({most_work_, remaining, size_t{1}});
  return {view_.backlog->changes().size(), unparsed_,
          static_cast<int>((total - remaining) * 100 / total), failure_};
}

void Indexer::Work() {
  std::unique_lock lock(mutex_);
  while (!stop_.cancelled()) {
    const std::shared_ptr<Store> store = view_.store;
    if (Clock::now() < retry_at_) {
      wake_.wait_until(lock, retry_at_);
      continue;
    }
    const bool usable = store != nullptr && !store->damaged();
    const std::vector<ChangePtr> changes = usable ? ClaimChanges() : std::vector<ChangePtr>();
    const std::vector<UnparsedContent> contents =
        usable && changes.empty() ? ClaimContents() : std::vector<UnparsedContent>();
    if (changes.empty() && contents.empty() && !(usable && store->damaged())) {
      wake_.wait(lock);
      continue;
    }

    lock.unlock();
    if (!changes.empty()) StoreChanges(*store, changes);
    if (!contents.empty()) StoreOutlines(*store, contents);
    on_progress_();
    lock.lock();

    for (const ChangePtr& change : changes) change->claimed = false;
    if (store == view_.store) {
      for (const UnparsedContent& content : contents) claimed_contents_.erase(content.id);
    }
    wake_.notify_all();
  }
}

std::vector<ChangePtr> Indexer::ClaimChanges() {
  const auto cost_of = [&](const Change& change) {
    const uint64_t size = change.file.stamp.size;
    return kFileOverheadBytes + (size > parser_.limits().max_file_bytes ? 0 : size);
  };
  uint64_t total = 0;
  for (const ChangePtr& change : view_.backlog->changes()) total += cost_of(*change);
  const uint64_t share = std::clamp(total / threads_, kLeastWordBatchBytes, kMostWordBatchBytes);

  std::vector<ChangePtr> claimed;
  uint64_t cost = 0;
  for (const ChangePtr& change : view_.backlog->changes()) {
    if (cost >= share) break;
    if (std::exchange(change->claimed, true)) continue;
    claimed.push_back(change);
    cost += cost_of(*change);
  }
  return claimed;
}

std::vector<UnparsedContent> Indexer::ClaimContents() {
  if (unparsed_ == 0) return {};
  const size_t share = std::clamp<size_t>(unparsed_ / (4 * threads_), 8, kMostOutlineBatchFiles);
  const std::unique_ptr<lmdb::Transaction> transaction = view_.store->Read();
  const StoreReader store(*transaction);
  std::vector<UnparsedContent> claimed;
  uint64_t bytes = 0;
  store.ForEachUnparsed([&](ContentId id) {
    if (claimed_contents_.insert(id).second) {
      const ContentRecord content = store.Content(id).value_or(ContentRecord());
      claimed.push_back({id, content.key, content.language, store.PathsOf(id)});
      bytes += content.bytes;
    }
    return claimed.size() < share && bytes < kMostOutlineBatchBytes;
  });
  view_.store->NoteDamageMetBy(*transaction);
  return claimed;
}

void Indexer::StoreChanges(Store& store, const std::vector<ChangePtr>& changes) {
  const StatusOr<WordBatch> batch = ReadWords(root_, changes, store, parser_, stop_);
  if (!batch.ok()) {
    const std::lock_guard lock(mutex_);
    if (!stop_.cancelled()) failure_ = batch.status();
    retry_at_ = Clock::now() + kRetryDelay;
    return;
  }
  const std::lock_guard writer_lock(writer_mutex_);
  const std::shared_ptr<const Backlog> backlog = view().backlog;
  std::vector<ChangePtr> done;
  const auto write = [&](StoreWriter& writer) {
    done.clear();
    writer.AddContents(batch->contents, batch->words);
    for (size_t i = 0; i < changes.size(); ++i) {
      // A change that has been superseded must not overwrite what another worker stored.
      if (backlog->Find(changes[i]->file.path) != changes[i].get()) continue;
      if (!batch->files[i]) writer.RemoveFile(changes[i]->file.path);
      if (!batch->files[i] || writer.PutFile(*batch->files[i])) done.push_back(changes[i]);
    }
    // Not before the end, or the halves of a moved folder would look like garbage.
    if (done.size() == backlog->changes().size()) writer.CollectGarbage();
  };
  Commit(store, write, done);
}

void Indexer::StoreOutlines(Store& store, const std::vector<UnparsedContent>& contents) {
  const OutlineBatch batch = ParseOutlines(root_, contents, parser_, stop_);
  const std::lock_guard writer_lock(writer_mutex_);
  for (const ContentId id : batch.vanished) {
    const std::vector<std::string> paths = StoreReader(*store.Read()).PathsOf(id);
    Distrust(paths);
  }
  const auto write = [&](StoreWriter& writer) {
    for (size_t i = 0; i < batch.parsed.size(); ++i) {
      writer.PutOutline(batch.parsed[i], batch.encoded_outlines[i]);
    }
    writer.AddNames(batch.parsed, batch.names);
    for (const ContentId id : batch.timed_out) writer.MarkTimedOut(id);
    for (const ContentId id : batch.vanished) writer.ForgoOutline(id);
  };
  Commit(store, write, {});
}

void Indexer::Commit(Store& store, const std::function<void(StoreWriter&)>& change,
                     const std::vector<ChangePtr>& done) {
  if (view().store.get() != &store) return;
  size_t unparsed = 0;
  const Status outcome = store.Write([&](StoreWriter& writer) {
    change(writer);
    unparsed = writer.UnparsedCount();
  });
  const std::lock_guard lock(mutex_);
  if (!outcome.ok()) {
    if (failure_ != outcome) Log(LogLevel::kError, "cannot index: {}", MessageOf(outcome));
    // Damage is no lasting failure: the model starts another store.
    if (!store.damaged()) failure_ = outcome;
    retry_at_ = Clock::now() + kRetryDelay;
    return;
  }
  failure_ = OkStatus();
  unparsed_ = unparsed;
  if (!done.empty()) view_.backlog = std::make_shared<Backlog>(view_.backlog->Without(done));
  if (RemainingWork() == 0) most_work_ = 0;
}

}  // namespace tandem
