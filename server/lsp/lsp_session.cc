#include "server/lsp/lsp_session.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/hello.h"
#include "protocol/jsonrpc.h"
#include "protocol/lsp.h"
#include "server/lsp/results.h"

namespace tandem {
namespace {

constexpr auto kTypingPause = std::chrono::milliseconds(50);
constexpr int64_t kMostWorkspaceSymbols = 200;
constexpr int64_t kMostReferences = 10'000;
constexpr int kIncrementalSync = 2;
constexpr int kWarningMessage = 2;

// These mean only that there is nothing to show, which editors expect as null.
bool IsEmptyAnswer(const Status& failure) {
  const ErrorCode code = CodeOf(failure);
  return code == ErrorCode::kSymbolNotFound || code == ErrorCode::kUnsupportedFormat ||
         code == ErrorCode::kPathNotFound || code == ErrorCode::kPathOutsideRoot;
}

constexpr std::string_view kApprove = "Apply";

Json MessageRequest(const Question& question) {
  // VS Code would make a link of `[text](command:...)`.
  std::string message = "tandem: " + question.summary;
  for (size_t at = 0; (at = message.find("](", at)) != std::string::npos;)
    message.insert(++at, " ");
  return {{"type", kWarningMessage},
          {"message", message},
          {"actions", Json::array({{{"title", kApprove}}, {{"title", "Reject"}}})}};
}

// Dismissing the question is a no.
Verdict VerdictIn(const Json& result) {
  return Member(result, "title") == kApprove ? Verdict::kYes : Verdict::kNo;
}

}  // namespace

void LspSession::Receive(std::string_view message) {
  const StatusOr<Json> json = ParseJson(message, BrokenText::kRepair);
  if (!json.ok()) return Send(rpc::Unreadable(json.status()));
  switch (rpc::KindOf(*json)) {
    case rpc::Kind::kRequest:
      return OnRequest(*json);
    case rpc::Kind::kNotification:
      return OnNotification(StringMember(*json, "method"), Member(*json, "params"));
    case rpc::Kind::kResponse:
      OnResponse(*json);
      return OnIndexProgress();
    case rpc::Kind::kInvalid:
      return Send(rpc::Invalid(*json));
  }
}

void LspSession::OnIndexProgress() {
  if (initialized_ && progress_) progress_->Update(services_.workspace.model().progress());
}

Json LspSession::Initialize(const Json& params) {
  documents_.emplace(services_.workspace.root(), services_.editors, caller_.id, params);
  caller_.name = services_.editors.attached[caller_.id].name;
  const Json& capabilities = Member(params, "capabilities");
  if (MemberAtPath(capabilities, "window.workDoneProgress") == true) {
    progress_.emplace([this](std::string message) { Send(std::move(message)); },
                      std::bind_front(&LspSession::SendRequest, this));
  }
  OfferEditsAndQuestions(capabilities);
  Configure(Member(params, "initializationOptions"));
  takes_symbol_trees_ =
      MemberAtPath(capabilities, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport") ==
      true;
  const Json& formats = MemberAtPath(capabilities, "textDocument.hover.contentFormat");
  takes_markdown_ = std::find(formats.begin(), formats.end(), "markdown") != formats.end();
  return {{"capabilities",
           {{"positionEncoding", documents_->unit() == ColumnUnit::kUtf8 ? "utf-8" : "utf-16"},
            {"textDocumentSync",
             {{"openClose", true}, {"change", kIncrementalSync}, {"save", Json::object()}}},
            {"documentSymbolProvider", true},
            {"workspaceSymbolProvider", true},
            {"definitionProvider", true},
            {"referencesProvider", true},
            {"hoverProvider", true},
            {"workspace",
             {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}}},
          {"serverInfo", {{"name", "tandem"}, {"version", ProductVersion()}}}};
}

void LspSession::OfferEditsAndQuestions(const Json& capabilities) {
  Editors::Editor& editor = services_.editors.attached[caller_.id];
  // Only a versioned edit is safe. Neovim takes those without saying so.
  if (MemberAtPath(capabilities, "workspace.applyEdit") == true &&
      MemberAtPath(capabilities, "workspace.workspaceEdit.documentChanges") != false) {
    BufferEditor& buffers = buffer_editor_.emplace(
        services_.loop, *documents_, [this](const Json& params, auto on_response) {
          SendRequest("workspace/applyEdit", params, std::move(on_response));
        });
    editor.apply = WhileAlive([&buffers](BufferEdit edit, BufferEditor::Done done) {
      buffers.Apply(std::move(edit), std::move(done));
    });
  }

  const bool shows_documents = MemberAtPath(capabilities, "window.showDocument.support") == true;
  const auto open = [this, shows_documents](const Question& question) {
    if (shows_documents) {
      SendRequest("window/showDocument",
                  {{"uri", lsp::UriOfPath(question.detail_file)}, {"takeFocus", false}},
                  [](const Json& /*response*/) {});
    }
    return MessageRequest(question);
  };
  editor.shows_questions = MemberAtPath(capabilities, "window.showMessage").is_object();
  editor.prompt =
      MakePrompter({"window/showMessageRequest", open, VerdictIn, "$/cancelRequest", "id"});
}

void LspSession::Configure(const Json& settings) {
  if (const std::optional<Policy> policy =
          PolicyNamed(StringMember(Member(settings, "approval"), "edits"))) {
    services_.editors.attached[caller_.id].edit_policy = std::min(*policy, Policy::kAsk);
  }
}

template <class Op, class Translate>
void LspSession::Ask(const Json& id, typename Op::Params params, Translate translate) {
  services_.dispatcher.Call<Op>(
      Begin(id), std::move(params),
      WhileAlive([this, id, translate](const StatusOr<api::Answer<typename Op::Result>>& answer) {
        End(id);
        if (!answer.ok()) return RespondWithFailure(id, answer.status());
        // LSP has no way to mark a result as partial.
        for (const std::string& warning : answer->notes.warnings) {
          if (!answer->notes.complete)
            Send(rpc::Notification("window/logMessage",
                                   {{"type", kWarningMessage}, {"message", warning}}));
        }
        Send(rpc::Result(id, translate(answer->result)));
      }));
}

void LspSession::RespondWithFailure(const Json& id, const Status& failure) {
  if (IsEmptyAnswer(failure)) return Send(rpc::Result(id, nullptr));
  const ErrorCode code = CodeOf(failure);
  if (code == ErrorCode::kCancelled && abandoned()) return;
  Send(rpc::Failure(id,
                    code == ErrorCode::kCancelled      ? rpc::Code::kRequestCancelled
                    : code == ErrorCode::kInvalidInput ? rpc::Code::kInvalidParams
                                                       : rpc::Code::kRequestFailed,
                    MessageOf(failure)));
}

void LspSession::OnRequest(const Json& request) {
  const std::string method = StringMember(request, "method");
  const Json& id = Member(request, "id");
  const Json& params = Member(request, "params");
  if (!documents_) {
    return Send(method == "initialize" ? rpc::Result(id, Initialize(params))
                                       : rpc::Failure(id, rpc::Code::kServerNotInitialized,
                                                      "initialize must come first"));
  }
  if (method == "workspace/symbol") {
    return Ask<api::Symbols>(
        id,
        {.query = StringMember(params, "query"),
         .kind = api::Symbols::Kind::kDefinition,
         .fuzzy = true,
         .limit = kMostWorkspaceSymbols},
        [this](const auto& result) { return lsp::WorkspaceSymbols(result, *documents_); });
  }
  if (method != "textDocument/documentSymbol" && method != "textDocument/definition" &&
      method != "textDocument/hover" && method != "textDocument/references") {
    return Send(rpc::UnknownMethod(request));
  }
  if (const Status outcome = OnDocumentRequest(request, method); !outcome.ok())
    RespondWithFailure(id, outcome);
}

Status LspSession::OnDocumentRequest(const Json& request, const std::string& method) {
  const Json& id = Member(request, "id");
  const Json& params = Member(request, "params");
  ASSIGN_OR_RETURN(const std::string path, documents_->PathIn(params));
  if (method == "textDocument/documentSymbol") {
    Ask<api::Skeleton>(id, {.path = path, .include_imports = false}, [this](const auto& result) {
      return lsp::DocumentSymbols(result, *documents_, takes_symbol_trees_);
    });
    return OkStatus();
  }

  const std::optional<lsp::LineAndColumn> position = lsp::ParsePosition(Member(params, "position"));
  if (!position) return Error(ErrorCode::kInvalidInput, "position needs a line and a character");
  const api::TargetParams target{
      .line = position->line + 1, .column = position->column, .column_unit = documents_->unit()};
  const auto locations = [this](const auto& result) { return lsp::Locations(result, *documents_); };
  if (method == "textDocument/definition") {
    Ask<api::Hover>(id, {target, path}, locations);
  } else if (method == "textDocument/hover") {
    Ask<api::Hover>(id, {target, path}, [this](const auto& result) {
      return lsp::HoverOf(result, *documents_, takes_markdown_);
    });
  } else {
    const bool with_definitions = MemberAtPath(params, "context.includeDeclaration") == true;
    Ask<api::Symbols>(
        id,
        {.target = target,
         .path = path,
         .kind = with_definitions ? api::Symbols::Kind::kAll : api::Symbols::Kind::kReference,
         .limit = kMostReferences,
         .any_candidate = true},
        locations);
  }
  return OkStatus();
}

void LspSession::OnNotification(const std::string& method, const Json& params) {
  if (method == "initialized") {
    initialized_ = true;
    OnIndexProgress();
  } else if (method == kBuffersSent) {
    on_caught_up_();
  } else if (method == "$/cancelRequest") {
    Cancel(Member(params, "id"));
  } else if (method.starts_with("textDocument/") && documents_) {
    OnDocumentNotification(method, params);
  }
}

void LspSession::OnDocumentNotification(const std::string& method, const Json& params) {
  // Files outside the root are none of this daemon's business.
  const StatusOr<std::string> path = documents_->PathIn(params);
  if (!path.ok()) return;
  Status outcome;
  if (method == "textDocument/didOpen") {
    outcome = documents_->Open(*path, params);
    CheckSyntax(*path);
  } else if (method == "textDocument/didChange") {
    outcome = documents_->Change(*path, params);
    checks_[*path].under_way.Cancel();
    checks_[*path].due =
        services_.loop.After(kTypingPause, [this, path = *path] { CheckSyntax(path); });
  } else if (method == "textDocument/didSave") {
    documents_->Save(*path);
  } else if (method == "textDocument/didClose") {
    checks_[*path].under_way.Cancel();
    checks_.erase(*path);
    Publish(*path, Json::array());
    documents_->Close(*path);
  }
  if (buffer_editor_) buffer_editor_->OnChange();
  if (outcome.ok()) return;
  Send(rpc::Notification(
      "window/showMessage",
      {{"type", kWarningMessage},
       {"message", fmt::format("tandem has lost track of {}: {}. Close and reopen it.",
                               EscapeControls(*path), MessageOf(outcome))}}));
}

// Its snapshot is also what first compares a new buffer with the disk, so it is never put off long.
void LspSession::CheckSyntax(const std::string& path) {
  Check& check = checks_[path];
  check.under_way.Cancel();
  check = {};
  if (documents_->BufferAt(path) == nullptr) return Publish(path, Json::array());
  services_.dispatcher.Call<api::Diagnostics>(
      {.caller = caller_, .cancellation = check.under_way}, {.path = path},
      WhileAlive([this, path, superseded = check.under_way](const auto& answer) {
        if (answer.ok() && !superseded.cancelled())
          Publish(path, lsp::DiagnosticList(answer->result, *documents_));
      }));
}

void LspSession::Publish(const std::string& path, const Json& diagnostics) {
  Json params = {{"uri", documents_->UriOf(path)}, {"diagnostics", diagnostics}};
  if (const BufferPtr buffer = documents_->BufferAt(path)) params["version"] = buffer->version();
  Send(rpc::Notification("textDocument/publishDiagnostics", params));
}

}  // namespace tandem
