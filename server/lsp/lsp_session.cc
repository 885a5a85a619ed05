#include "server/lsp/lsp_session.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/hello.h"
#include "protocol/jsonrpc.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

using lsp::MessageType;

constexpr std::string_view kApply = "Apply";
constexpr std::string_view kRun = "Run";

// VS Code would make a link of `[text](command:...)`.
std::string WithoutLinks(std::string message) {
  for (size_t at = 0; (at = message.find("](", at)) != std::string::npos;)
    message.insert(++at, " ");
  return message;
}

Json MessageRequest(const Question& question) {
  return {{"type", MessageType::kWarning},
          {"message", WithoutLinks("tandem: " + question.summary)},
          {"actions", Json::array({{{"title", question.kind == "edit" ? kApply : kRun}},
                                   {{"title", "Reject"}}})}};
}

// Dismissing the question is a no.
Verdict VerdictIn(const Json& result) {
  const std::string title = StringMember(result, "title");
  return title == kApply || title == kRun ? Verdict::kYes : Verdict::kNo;
}

Json ReviewRequest(const Documents& documents, const Question& question) {
  Json files = Json::array();
  for (const Question::File& file : question.files) {
    Json& item = files.emplace_back(Json{{"uri", documents.UriOf(file.path)}, {"path", file.path}});
    if (!file.has_texts) continue;
    item["before"] = file.before ? Json(*file.before) : Json();
    item["after"] = file.after ? Json(*file.after) : Json();
  }
  return {{"kind", question.kind},     {"summary", question.summary},
          {"author", question.author}, {"description", question.description},
          {"detail", question.detail}, {"files", std::move(files)}};
}

Verdict VerdictInReview(const Json& result) {
  return Member(result, "approved") == true ? Verdict::kYes : Verdict::kNo;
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
      return ReportProgress();
    case rpc::Kind::kInvalid:
      return Send(rpc::Invalid(*json));
  }
}

void LspSession::OnIndexProgress() {
  ReportProgress();
  if (feed_) feed_->OnDiskChange();
}

void LspSession::ReportProgress() {
  if (initialized_ && progress_) progress_->Update(services_.workspace.model().progress());
  if (initialized_ && events_) events_->OnIndexProgress();
}

Json LspSession::Initialize(const Json& params) {
  traits_ = EditorTraits::Of(params);
  documents_.emplace(services_.workspace.root(), services_.editors, caller_.id, params);
  caller_.name = services_.editors.attached[caller_.id].name;
  if (traits_.shows_progress) {
    progress_.emplace([this](std::string message) { Send(std::move(message)); },
                      std::bind_front(&LspSession::SendRequest, this));
  }
  feed_ = std::make_shared<DiagnosticFeed>(
      services_, caller_, *documents_, traits_,
      [this](std::string message) { Send(std::move(message)); },
      std::bind_front(&LspSession::SendRequest, this));
  OfferEditsAndQuestions();
  OfferPluginFeatures();
  Configure(Member(params, "initializationOptions"));
  return {{"capabilities", ServerCapabilities(traits_, documents_->unit())},
          {"serverInfo", {{"name", "tandem"}, {"version", ProductVersion()}}}};
}

void LspSession::OfferEditsAndQuestions() {
  Editors::Editor& editor = services_.editors.attached[caller_.id];
  if (traits_.applies_edits) {
    BufferEditor& buffers = buffer_editor_.emplace(
        services_.loop, *documents_, [this](const Json& params, auto on_response) {
          SendRequest("workspace/applyEdit", params, std::move(on_response));
        });
    editor.apply = WhileAlive([&buffers](BufferEdit edit, BufferEditor::Done done) {
      buffers.Apply(std::move(edit), std::move(done));
    });
  }

  const auto open = [this](const Question& question) {
    if (traits_.shows_documents) {
      SendRequest("window/showDocument",
                  {{"uri", lsp::UriOfPath(question.detail_file)}, {"takeFocus", false}},
                  [](const Json& /*response*/) {});
    }
    return MessageRequest(question);
  };
  editor.shows_questions = traits_.shows_questions;
  editor.prompt =
      MakePrompter({"window/showMessageRequest", open, VerdictIn, "$/cancelRequest", "id"});
}

void LspSession::OfferPluginFeatures() {
  Editors::Editor& editor = services_.editors.attached[caller_.id];
  if (traits_.reviews) {
    const auto open = [this](const Question& question) {
      return ReviewRequest(*documents_, question);
    };
    editor.shows_questions = true;
    editor.prompt = MakePrompter({"tandem/review", open, VerdictInReview, "$/cancelRequest", "id"});
  }
  if (traits_.saves) {
    editor.save =
        WhileAlive([this](const std::vector<std::string>& paths, std::function<void()> done) {
          Json uris = Json::array();
          for (const std::string& path : paths) uris.push_back(documents_->UriOf(path));
          SendRequest("tandem/save", {{"uris", std::move(uris)}},
                      [done = std::move(done)](const Json& /*response*/) { done(); });
        });
  }
  if (traits_.takes_events) {
    EventFeed& events = events_.emplace(services_.workspace, *documents_,
                                        [this](std::string message) { Send(std::move(message)); });
    editor.on_edit = WhileAlive([&events](const CommittedEdit& edit) { events.OnEdit(edit); });
    editor.on_shells_changed = WhileAlive([this, &events] {
      if (initialized_) events.OnShellsChanged();
    });
  }
}

void LspSession::Configure(const Json& settings) {
  Editors::Editor& editor = services_.editors.attached[caller_.id];
  const auto named = [&](std::string_view key) {
    const Json& approval = Member(settings, "approval");
    const std::optional<Policy> policy = PolicyNamed(StringMember(approval, key));
    if (!policy && !Member(approval, key).is_null()) {
      Tell("window/showMessage", MessageType::kWarning,
           fmt::format(R"(tandem ignores approval.{} = {}; use "auto" or "ask")", key,
                       Abbreviate(DumpJson(Member(approval, key)), 100)));
    }
    return policy;
  };
  if (const std::optional<Policy> policy = named("edits"))
    editor.edit_policy = *policy == Policy::kAuto ? Policy::kAuto : Policy::kAsk;
  if (const std::optional<Policy> policy = named("shell"))
    editor.shell_policy = std::min(*policy, Policy::kAsk);
}

void LspSession::Tell(std::string_view method, MessageType type, const std::string& message) {
  Send(rpc::Notification(method, {{"type", type}, {"message", WithoutLinks(message)}}));
}

void LspSession::OnRequest(const Json& request) {
  const std::string name = StringMember(request, "method");
  const Json& id = Member(request, "id");
  const Json& params = Member(request, "params");
  if (!documents_) {
    return Send(name == "initialize" ? rpc::Result(id, Initialize(params))
                                     : rpc::Failure(id, rpc::Code::kServerNotInitialized,
                                                    "initialize must come first"));
  }
  const lsp::Method method = lsp::FindMethod(name, traits_);
  if (method == nullptr) return Send(rpc::UnknownMethod(request));
  const lsp::Exchange exchange{params, *documents_, services_.dispatcher, Begin(id),
                               WhileAlive(std::bind_front(&LspSession::Respond, this, id))};
  if (const Status outcome = method(exchange); !outcome.ok()) Respond(id, outcome, {}, nullptr);
}

void LspSession::Respond(const Json& id, const Status& outcome, const api::Notes& notes,
                         const std::function<Json(const lsp::Peer&)>& translate) {
  End(id);
  if (!outcome.ok()) return RespondWithFailure(id, outcome);
  // LSP has no way to mark a result as partial.
  for (const std::string& warning : notes.warnings) {
    if (!notes.complete) Tell("window/logMessage", MessageType::kWarning, warning);
  }
  Send(
      rpc::Result(id, translate({*documents_, traits_,
                                 std::bind_front(&LspSession::Tell, this, "window/showMessage")})));
}

void LspSession::RespondWithFailure(const Json& id, const Status& failure) {
  if (lsp::IsEmptyAnswer(failure)) return Send(rpc::Result(id, nullptr));
  const ErrorCode code = CodeOf(failure);
  if (code == ErrorCode::kCancelled && abandoned()) return;
  Send(rpc::Failure(id,
                    code == ErrorCode::kCancelled      ? rpc::Code::kRequestCancelled
                    : code == ErrorCode::kInvalidInput ? rpc::Code::kInvalidParams
                                                       : rpc::Code::kRequestFailed,
                    MessageOf(failure)));
}

void LspSession::OnNotification(const std::string& method, const Json& params) {
  if (method == "initialized") {
    initialized_ = true;
    ReportProgress();
    if (events_) events_->OnShellsChanged();
  } else if (method == "tandem/configure" && documents_) {
    Configure(params);
  } else if (method == kBuffersSent) {
    on_caught_up_();
  } else if (method == "$/cancelRequest") {
    Cancel(Member(params, "id"));
  } else if (method == "tandem/publishDiagnostics" && documents_) {
    const StatusOr<std::string> path = documents_->PathOf(StringMember(params, "uri"));
    if (path.ok()) documents_->TakeDiagnostics(*path, params);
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
    feed_->OnOpen(*path);
  } else if (method == "textDocument/didChange") {
    outcome = documents_->Change(*path, params);
    feed_->OnChange(*path);
  } else if (method == "textDocument/didSave") {
    documents_->Save(*path);
  } else if (method == "textDocument/didClose") {
    feed_->OnClose(*path);
    documents_->Close(*path);
  }
  if (buffer_editor_) buffer_editor_->OnChange();
  if (outcome.ok()) return;
  Tell("window/showMessage", MessageType::kWarning,
       fmt::format("tandem has lost track of {}: {}. Close and reopen it.", EscapeControls(*path),
                   MessageOf(outcome)));
}

}  // namespace tandem
