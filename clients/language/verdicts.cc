#include "clients/language/verdicts.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/jsonrpc.h"
#include "protocol/lsp.h"

namespace tandem::language {
namespace {

// A server that we do not know may push again for the same text, as each of its passes ends.
constexpr auto kQuiet = std::chrono::milliseconds(300);
// It may also never push, if it finds nothing new.
constexpr auto kLongestSilence = std::chrono::seconds(15);
constexpr size_t kMostForOneFile = 1000;
constexpr size_t kMostTroubled = 10'000;
constexpr int64_t kContentModified = -32801;
constexpr int64_t kServerCancelled = -32802;

// tsserver counts from 1, and has names of its own.
Json FromTsserver(const Json& found) {
  const auto place = [&](std::string_view key) {
    return Json{{"line", IntegerMember(Member(found, key), "line").value_or(1) - 1},
                {"character", IntegerMember(Member(found, key), "offset").value_or(1) - 1}};
  };
  const std::string category = StringMember(found, "category");
  return {{"range", {{"start", place("start")}, {"end", place("end")}}},
          {"severity", category == "error"     ? 1
                       : category == "warning" ? 2
                                               : 3},
          {"code", Member(found, "code")},
          {"source", "ts"},
          {"message", Member(found, "text")}};
}

Status NoList() { return Error(ErrorCode::kRejected, "its answer holds no list of diagnostics"); }

}  // namespace

Status FailureIn(const Json& response) {
  const Json& error = Member(response, "error");
  if (error.is_null()) return OkStatus();
  const int64_t code = IntegerMember(error, "code").value_or(0);
  const bool is_passing = code == kContentModified || code == kServerCancelled ||
                          code == static_cast<int64_t>(rpc::Code::kRequestCancelled);
  return MakeError(is_passing ? ErrorCode::kConflict
                   : code == static_cast<int64_t>(rpc::Code::kMethodNotFound)
                       ? ErrorCode::kUnsupportedFormat
                       : ErrorCode::kRejected,
                   Abbreviate(StringMember(error, "message"), 300));
}

std::vector<Diagnostic> Verdicts::Parse(const Json& list, const std::string& text) const {
  const LineIndex lines(text);
  std::vector<Diagnostic> diagnostics;
  for (const Json& item : list) {
    std::optional<Diagnostic> diagnostic = lsp::ParseDiagnostic(item, ColumnUnit::kUtf16, &lines);
    if (!diagnostic) continue;
    if (diagnostic->source.empty()) diagnostic->source = source_;
    // It offers the fix to an editor, which an agent cannot take up.
    for (const std::string_view offer : {" (fix available)", " (fixes available)"}) {
      if (const size_t at = diagnostic->message.find(offer); at != std::string::npos)
        diagnostic->message.erase(at, offer.size());
    }
    diagnostics.push_back(*std::move(diagnostic));
  }
  std::ranges::stable_sort(diagnostics, {}, &Diagnostic::severity);
  diagnostics.resize(std::min(diagnostics.size(), kMostForOneFile));
  std::ranges::stable_sort(diagnostics, {},
                           [](const Diagnostic& found) { return found.range.start; });
  return diagnostics;
}

void Verdicts::UsePull() {
  pulls_ = true;
  for (const auto& [path, awaited] : std::exchange(awaited_, {})) {
    files_.Find(path) == nullptr ? awaited.done(Error(ErrorCode::kConflict, "it was closed"))
                                 : Pull(path, awaited.done);
  }
}

void Verdicts::Ask(const std::string& path, Clock::time_point not_before, Done done) {
  if (habit_ == Habit::kTsserver) return AskTsserver(path, done);
  if (pulls_) return Pull(path, done);
  const OpenFiles::File& file = *files_.Find(path);
  const bool is_too_old = habit_ == Habit::kClangd && file.asked_at < not_before;
  if (file.asked_in != files_.epoch() || is_too_old) files_.AskForPush(path);
  Awaited& awaited = awaited_[path] = {file.version, std::move(done)};
  if (habit_ != Habit::kClangd) {
    awaited.timer = loop_.After(kLongestSilence, [this, path] {
      awaited_.extract(path).mapped().done(Error(ErrorCode::kTimeout, "it has said nothing of it"));
    });
  }
  ConsiderPush(path);
}

void Verdicts::GiveUp(const std::string& path) {
  const auto awaited = awaited_.find(path);
  if (awaited == awaited_.end()) return;
  awaited->second.version = INT64_MAX;
  awaited->second.timer = loop_.After({}, [this, path] {
    awaited_.extract(path).mapped().done(Error(ErrorCode::kConflict, "it has changed"));
  });
}

void Verdicts::Pull(const std::string& path, const Done& done) {
  connection_.Request("textDocument/diagnostic", {{"textDocument", {{"uri", files_.UriOf(path)}}}},
                      [this, done, text = files_.Find(path)->text](const Json& response) {
                        if (const Status failure = FailureIn(response); !failure.ok())
                          return done(failure);
                        const Json& report = Member(response, "result");
                        const Json& items = Member(report, "items");
                        // Go writes an empty list as null.
                        if (!items.is_array() && !(report.contains("items") && items.is_null()))
                          return done(NoList());
                        done(Parse(items, *text));
                      });
}

void Verdicts::AskTsserver(const std::string& path, const Done& done) {
  struct Gathered {
    Json list = Json::array();
    Status outcome;
    int awaited = 2;
  };
  const auto gathered = std::make_shared<Gathered>();
  const auto on_response = [this, done, gathered,
                            text = files_.Find(path)->text](const Json& response) {
    const Json& body = MemberAtPath(response, "result.body");
    gathered->outcome.Update(FailureIn(response));
    if (!body.is_array()) gathered->outcome.Update(NoList());
    for (const Json& found : body) gathered->list.push_back(FromTsserver(found));
    if (--gathered->awaited > 0) return;
    gathered->outcome.ok() ? done(Parse(gathered->list, *text)) : done(gathered->outcome);
  };
  for (const char* command : {"syntacticDiagnosticsSync", "semanticDiagnosticsSync"}) {
    connection_.Request("workspace/executeCommand",
                        {{"command", "typescript.tsserverRequest"},
                         {"arguments", Json::array({command, {{"file", files_.UriOf(path)}}})}},
                        on_response);
  }
}

void Verdicts::OnPush(const std::string& path, const Json& params) {
  const Json& list = Member(params, "diagnostics");
  if (!list.is_array()) return;
  if (list.empty()) troubled_.erase(path);
  if (!list.empty() && troubled_.size() < kMostTroubled) troubled_.insert(path);
  std::erase_if(pushes_, [&](const auto& push) {
    return files_.Find(push.first) == nullptr && !awaited_.contains(push.first);
  });
  const OpenFiles::File* file = files_.Find(path);
  // clangd clears a file that is closed, with no version.
  const std::optional<int64_t> version = IntegerMember(params, "version");
  if (file == nullptr || pulls_ || (!version && habit_ == Habit::kClangd && list.empty())) return;
  pushes_[path] = {version.value_or(file->version), Parse(list, *file->text)};
  ConsiderPush(path);
}

void Verdicts::OnFileStatus(const std::string& path, bool idle) {
  idle || files_.Find(path) == nullptr ? void(busy_.erase(path)) : void(busy_.insert(path));
  ConsiderPush(path);
}

void Verdicts::ConsiderPush(const std::string& path) {
  const auto awaited = awaited_.find(path);
  const auto push = pushes_.find(path);
  if (awaited == awaited_.end() || push == pushes_.end() ||
      push->second.version < awaited->second.version)
    return;
  // A newer clangd first pushes what it finds with the headers as they were.
  if (busy_.contains(path)) return awaited->second.timer.reset();
  awaited->second.timer = loop_.After(habit_ == Habit::kClangd ? Clock::duration() : kQuiet,
                                      [this, path, diagnostics = push->second.diagnostics] {
                                        awaited_.extract(path).mapped().done(diagnostics);
                                      });
}

}  // namespace tandem::language
