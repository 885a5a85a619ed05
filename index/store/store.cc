#include "index/store/store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "protocol/base/log.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

constexpr std::string_view kVersionKey = "version";
constexpr size_t kMostSiblingsTried = 3;

std::string SealPath(const std::string& folder) { return JoinPath(folder, "seal"); }

bool BreakSeal(const std::string& folder) {
  const StatusOr<FileBytes> seal = ReadFile(SealPath(folder), 256);
  unlink(SealPath(folder).c_str());
  return seal.ok() && seal->bytes == lmdb::Environment::SealOf(folder);
}

StatusOr<std::shared_ptr<Store>> OpenAsItIs(const StoreOptions& options) {
  ASSIGN_OR_RETURN(std::shared_ptr<lmdb::Environment> environment,
                   lmdb::Environment::Open(options.folder, {.tables = {std::begin(table::kNames),
                                                                       std::end(table::kNames)},
                                                            .durable = false,
                                                            .map_bytes = options.map_bytes}));
  const std::string version =
      fmt::format("{}.{} {}", kSchemaVersion, kOutlineVersion, options.settings);
  RETURN_IF_ERROR(environment->Write([&](lmdb::Transaction& transaction) {
    if (transaction.Get(table::kMeta, kVersionKey).value_or(version) != version) {
      return Error(ErrorCode::kUnsupportedFormat, "its format or its settings have changed");
    }
    transaction.Put(table::kMeta, kVersionKey, version);
    return OkStatus();
  }));
  return std::make_shared<Store>(options.folder, std::move(environment));
}

StatusOr<std::shared_ptr<Store>> OpenCopyOf(const std::string& sibling,
                                            const StoreOptions& options) {
  RETURN_IF_ERROR(lmdb::Environment::Copy(sibling, options.folder));
  RETURN_IF_ERROR(lmdb::Environment::Verify(options.folder).status());
  return OpenAsItIs(options);
}

StatusOr<std::shared_ptr<Store>> Seed(const StoreOptions& options) {
  std::vector<std::pair<int64_t, std::string>> newest_first;
  for (std::string& sibling : options.siblings()) {
    const FileStamp stamp = lmdb::Environment::DataStamp(sibling);
    if (stamp.size > 0) newest_first.emplace_back(stamp.modified_ns, std::move(sibling));
  }
  std::ranges::sort(newest_first, std::greater());
  newest_first.resize(std::min(newest_first.size(), kMostSiblingsTried));
  for (const auto& [time, sibling] : newest_first) {
    StatusOr<std::shared_ptr<Store>> store = OpenCopyOf(sibling, options);
    Log(LogLevel::kInfo, "starting from the index in {}: {}", sibling,
        store.ok() ? "done" : MessageOf(store.status()));
    if (store.ok()) return store;
  }
  return Store::Create(options);
}

}  // namespace

StatusOr<std::shared_ptr<Store>> Store::Open(const StoreOptions& options) {
  if (lmdb::Environment::DataStamp(options.folder).size == 0) return Seed(options);
  Status trouble =
      BreakSeal(options.folder) ? OkStatus() : lmdb::Environment::Verify(options.folder).status();
  if (trouble.ok()) {
    StatusOr<std::shared_ptr<Store>> store = OpenAsItIs(options);
    if (store.ok()) return store;
    trouble = store.status();
  }
  Log(LogLevel::kWarning, "rebuilding the index: {}", MessageOf(trouble));
  return Create(options);
}

StatusOr<std::shared_ptr<Store>> Store::Create(const StoreOptions& options) {
  std::error_code ignored;  // If it mattered, opening fails and says why.
  std::filesystem::remove_all(options.folder, ignored);
  return OpenAsItIs(options);
}

Status Store::Write(const std::function<void(StoreWriter&)>& change) {
  return environment_->Write([&](lmdb::Transaction& transaction) {
    StoreWriter writer(transaction);
    change(writer);
    NoteDamageMetBy(transaction);
    return OkStatus();
  });
}

void Store::NoteDamageMetBy(const lmdb::Transaction& transaction) {
  if (transaction.damaged()) damaged_ = true;
}

void Store::Seal() {
  if (damaged() || !environment_->Sync().ok()) return;
  const std::string path = SealPath(folder_);
  const Descriptor seal(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  // Without a seal, the next start merely takes longer.
  if (seal.valid()) WriteAll(seal.get(), lmdb::Environment::SealOf(folder_), path).IgnoreError();
}

}  // namespace tandem
