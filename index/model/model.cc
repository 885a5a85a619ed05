#include "index/model/model.h"

#include <poll.h>
#include <sys/eventfd.h>

#include "protocol/base/hash.h"
#include "protocol/base/heap.h"
#include "protocol/base/log.h"

namespace tandem {
namespace {

// A file that is written all the time is indexed no more often than this, unless someone asks.
constexpr int kRestMs = 100;
constexpr int kPollIntervalMs = 3000;
// With no request for this long, memory is given back.
constexpr auto kIdleAfter = std::chrono::seconds(3);

}  // namespace

Model::Model(Root root, ModelOptions options, ThreadPool& helpers)
    : root_(std::move(root)),
      options_(std::move(options)),
      helpers_(helpers),
      parser_(options_.limits),
      indexer_(root_, parser_, options_.index_threads,
               [this] {
                 const std::shared_ptr<Store> store = indexer_.view().store;
                 if (store != nullptr && store->damaged()) eventfd_write(wake_.get(), 1);
                 options_.on_progress();
               }),
      tracker_(root_, options_.tracker),
      wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      watching_thread_([this] { Watch(); }) {}

Model::~Model() {
  stopping_ = true;
  eventfd_write(wake_.get(), 1);
  watching_thread_.join();
  indexer_.Stop();
}

void Model::Watch() {
  pthread_setname_np(pthread_self(), "watch");
  for (eventfd_t count = 0; eventfd_read(wake_.get(), &count), !stopping_;) {
    pollfd sources[] = {{wake_.get(), POLLIN, 0}, {-1, POLLIN, 0}};
    bool polling = false;
    bool in_use = false;
    bool now_idle = false;
    {
      const std::lock_guard lock(mutex_);
      Refresh();
      sources[1].fd = tracker_.descriptor();
      polling = !tracker_.state().polling_reason.empty();
      now_idle = last_used_ && Clock::now() - *last_used_ >= kIdleAfter;
      if (now_idle) last_used_.reset();
      in_use = last_used_.has_value();
    }
    options_.on_progress();
    if (now_idle) {
      parser_.Shrink();
      ReturnFreeMemory();
    }
    poll(sources, 1, kRestMs);
    poll(sources, 2, polling || in_use ? kPollIntervalMs : -1);
  }
}

void Model::StartStore(bool empty) {
  crawled_ = false;
  StoreOptions options = options_.store;
  options.settings = options_.limits.Describe();
  indexer_.Restart([&] { return empty ? Store::Create(options) : Store::Open(options); });
  if (std::exchange(started_, true)) tracker_.Suspect("");
}

void Model::Refresh() {
  if (!started_) StartStore(/*empty=*/false);
  if (const std::shared_ptr<Store> store = indexer_.view().store; store && store->damaged()) {
    Log(LogLevel::kWarning, "rebuilding the index: it is damaged");
    StartStore(/*empty=*/true);
  }
  tracker_.Select(options_.selection());
  std::vector<Listing> listings = tracker_.Drain();
  if (listings.empty()) return;

  const auto [backlog, store] = indexer_.view();
  const std::unique_ptr<lmdb::Transaction> transaction = store ? store->Read() : nullptr;
  const std::optional<StoreReader> reader =
      store ? std::optional(StoreReader(*transaction)) : std::nullopt;
  std::vector<ChangePtr> changes;
  for (Listing& listing : listings) {
    std::erase_if(listing.files,
                  [&](const FoundFile& file) { return options_.is_own_file(file.path); });
    std::vector<ChangePtr> news = NewsIn(std::move(listing), *backlog, reader ? &*reader : nullptr);
    std::move(news.begin(), news.end(), std::back_inserter(changes));
  }
  if (store != nullptr) store->NoteDamageMetBy(*transaction);
  if (store != nullptr && store->damaged()) eventfd_write(wake_.get(), 1);
  if (std::exchange(ever_crawled_, true) && !changes.empty()) options_.on_changes(changes);
  for (const ChangePtr& change : changes) {
    const std::string& path = change->file.path;
    if (change->removed) {
      turnover_.read.erase(StableHash(path));
      turnover_.removed += IsCode(LanguageOfPath(path)) ? 1 : 0;
    } else {
      turnover_.read.insert(StableHash(path));
    }
  }
  indexer_.Add(std::move(changes));
  crawled_ = true;
}

IndexProgress Model::progress() const {
  return crawled_ ? indexer_.progress() : IndexProgress{.files_to_read = 1, .percent = 0};
}

std::unique_ptr<Snapshot> Model::TakeSnapshot(const Viewpoint& viewpoint) {
  const auto was_on_disk = [&](ContentKey key) {
    const std::lock_guard lock(mutex_);
    if (!started_) StartStore(/*empty=*/false);
    const std::shared_ptr<Store> store = indexer_.view().store;
    return store != nullptr && StoreReader(*store->Read()).FindContent(key) != kNoContent;
  };
  // Before the watcher is drained: a buffer that was saved after that would be clean, and its
  // text in no layer.
  std::vector<JudgedBuffer> buffers;
  buffers.reserve(viewpoint.buffers.size());
  for (const OpenBuffer& open : viewpoint.buffers) {
    buffers.push_back({open, open.buffer->Judge(root_, was_on_disk)});
  }

  std::unique_lock lock(mutex_);
  Refresh();
  if (!std::exchange(last_used_, Clock::now())) eventfd_write(wake_.get(), 1);
  std::unique_ptr<Snapshot> snapshot(new Snapshot(*this, indexer_.view(), revision_));
  for (JudgedBuffer& judged : buffers) {
    judged.included = tracker_.WouldInclude(judged.buffer->document()->path());
  }
  lock.unlock();
  snapshot->Overlay(std::move(buffers), viewpoint.editor);
  return snapshot;
}

Turnover Model::TakeTurnover() {
  const std::lock_guard lock(mutex_);
  return std::exchange(turnover_, {});
}

void Model::Rebuild() {
  const std::lock_guard lock(mutex_);
  StartStore(/*empty=*/true);
  Refresh();
}

void Model::Publish(Revision::Images before, const std::function<void()>& write) {
  const std::lock_guard lock(mutex_);
  revision_ = revision_->Supersede(std::move(before));
  write();
}

}  // namespace tandem
