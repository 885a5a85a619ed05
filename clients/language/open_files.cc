#include "clients/language/open_files.h"

#include <nlohmann/json.hpp>

#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"

namespace tandem::language {
namespace {

constexpr uint64_t kLargestFile = 16 << 20;
// Beyond those with unsaved text and those being asked about.
constexpr size_t kMostOpen = 24;
// Some servers never say when they have read a changed file.
constexpr auto kTimeToReadDisk = std::chrono::milliseconds(500);

bool IsTranslationUnit(std::string_view path) {
  return IsOneOf(ToLower(ExtensionOf(path)), {"c", "cc", "cpp", "cxx", "c++"});
}

}  // namespace

std::string OpenFiles::UriOf(const std::string& path) const {
  return lsp::UriOfPath(root_.Absolute(path));
}

const OpenFiles::File* OpenFiles::Find(const std::string& path) const {
  const auto file = files_.find(path);
  return file == files_.end() ? nullptr : &file->second;
}

Text OpenFiles::ReadDisk(const std::string& path) const {
  StatusOr<FileBytes> file = ReadFile(root_.Absolute(path), kLargestFile);
  std::optional<DecodedText> decoded = file.ok() ? Decode(std::move(file->bytes)) : std::nullopt;
  return decoded ? std::make_shared<const std::string>(std::move(decoded->text)) : nullptr;
}

Text OpenFiles::TextOf(const View& view, const std::string& path) const {
  const auto overlaid = view.overlay.find(path);
  return overlaid != view.overlay.end() ? overlaid->second : ReadDisk(path);
}

void OpenFiles::Note(const DiskChange& change) {
  DiskChange::Kind& kind = unreported_.try_emplace(change.path, change.kind).first->second;
  // The server has yet to hear that it exists.
  if (change.kind != DiskChange::Kind::kChanged) kind = change.kind;
  if (const auto file = files_.find(change.path); file != files_.end())
    file->second.on_disk = false;
}

void OpenFiles::ReportDiskChanges() {
  if (unreported_.empty()) return;
  const bool reads_late = habit_ == Habit::kRustAnalyzer || habit_ == Habit::kTsserver;
  const bool are_few = unreported_.size() <= kMostOpen / 2;
  bool reshaped = false;
  Json changes = Json::array();
  std::vector<std::string> to_open;
  for (const auto& [path, kind] : std::exchange(unreported_, {})) {
    changes.push_back({{"uri", UriOf(path)}, {"type", static_cast<int>(kind)}});
    const bool was_rewritten = kind == DiskChange::Kind::kChanged;
    if (was_rewritten && files_.contains(path)) continue;
    OnChange(path);
    // A file that is opened is read at once. Another project's is a library, which any server may
    // take its time over.
    const bool is_foreign = !IsWithin(root_.Absolute(path), folder_);
    const bool opens = (reads_late || is_foreign) && are_few && kind_.Serves(path);
    if (opens) to_open.push_back(path);
    reshaped = reshaped || !opens || !was_rewritten;
  }
  connection_.Notify("workspace/didChangeWatchedFiles", {{"changes", std::move(changes)}});
  for (const std::string& path : to_open) Put(path, ReadDisk(path), /*from_disk=*/true);
  if (reshaped && reads_late) settled_at_ = Clock::now() + kTimeToReadDisk;
}

void OpenFiles::Show(const View& view, std::span<const std::string> wanted) {
  const uint64_t earlier_uses = uses_;
  const uint64_t earlier_epoch = epoch_;
  const Clock::time_point settled_before = settled_at_;
  ReportDiskChanges();
  for (auto next = files_.begin(); next != files_.end();) {
    const auto& [path, file] = *next++;
    if (!file.on_disk && !view.overlay.contains(path))
      Put(std::string(path), ReadDisk(path), /*from_disk=*/true);
  }
  for (const auto& [path, text] : view.overlay) {
    if (kind_.Serves(path)) Put(path, text, /*from_disk=*/false);
  }
  for (const std::string& path : wanted) {
    if (!view.overlay.contains(path)) Put(path, ReadDisk(path), /*from_disk=*/true);
  }
  if (habit_ == Habit::kTsserver && settled_at_ != settled_before && epoch_ != earlier_epoch) {
    connection_.Request(
        "workspace/executeCommand",
        {{"command", "typescript.tsserverRequest"}, {"arguments", {"reloadProjects"}}},
        [](const Json& /*response*/) {});
    settled_at_ = settled_before;
  }
  while (files_.size() > kMostOpen) {
    const auto oldest = std::ranges::min_element(
        files_, {}, [](const auto& entry) { return entry.second.last_use; });
    if (oldest->second.last_use > earlier_uses) break;
    Close(std::string(oldest->first));
  }
}

void OpenFiles::Put(const std::string& path, Text text, bool from_disk) {
  const bool is_open = files_.contains(path);
  if (text == nullptr) {
    if (!is_open) return;
    OnChange(path);
    return Close(path);
  }
  File& file = files_[path];
  file.last_use = ++uses_;
  const Text known = is_open ? file.text : from_disk ? text : ReadDisk(path);
  const bool differs = known == nullptr || (known != text && *known != *text);
  file.on_disk = from_disk || (!differs && (file.on_disk || !is_open));
  file.text = std::move(text);
  if (differs) OnChange(path);
  if (is_open) return differs ? SendChange(path, file, /*wants_push=*/false) : void();
  file.version = ++last_version_;
  file.asked_in = epoch_;
  file.asked_at = Clock::now();
  connection_.Notify("textDocument/didOpen", {{"textDocument",
                                               {{"uri", UriOf(path)},
                                                {"languageId", LanguageIdOf(path)},
                                                {"version", file.version},
                                                {"text", *file.text}}}});
}

void OpenFiles::AskForPush(const std::string& path) {
  SendChange(path, files_.at(path), /*wants_push=*/true);
}

void OpenFiles::SendChange(const std::string& path, File& file, bool wants_push) {
  const bool for_clangd = habit_ == Habit::kClangd;
  file.version = ++last_version_;
  file.asked_in = wants_push || !for_clangd ? epoch_ : 0;
  file.asked_at = Clock::now();
  std::string text = *file.text;
  Json params = {{"textDocument", {{"uri", UriOf(path)}, {"version", file.version}}}};
  if (for_clangd) params["wantDiagnostics"] = wants_push;
  if (for_clangd && wants_push) {
    // Forcing it reads every header again. Blanks at the end are enough to make it speak.
    params["forceRebuild"] = std::exchange(file.header_changed, false);
    text += (file.other_padding = !file.other_padding) ? " \t\n" : "\t \n";
  }
  params["contentChanges"] = Json::array({{{"text", std::move(text)}}});
  connection_.Notify("textDocument/didChange", params);
}

void OpenFiles::Close(const std::string& path) {
  files_.erase(path);
  connection_.Notify("textDocument/didClose", {{"textDocument", {{"uri", UriOf(path)}}}});
}

void OpenFiles::OnChange(const std::string& path) {
  ++epoch_;
  if (habit_ != Habit::kClangd || IsTranslationUnit(path)) return;
  for (auto& [other, file] : files_) file.header_changed = file.header_changed || other != path;
}

}  // namespace tandem::language
