#include "clients/language/connection.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/jsonrpc.h"

namespace tandem::language {
namespace {

constexpr size_t kLastWordsKept = 2000;
constexpr size_t kLastWordsShown = 200;

// The line that most likely names the cause.
std::string GistOf(std::string_view last_words) {
  std::string_view gist;
  for (const std::string_view line : Split(last_words, '\n')) {
    const auto names_error = [](std::string_view text) {
      return ToLower(text).find("error") != std::string::npos;
    };
    if (!Trim(line).empty() && (names_error(line) || !names_error(gist))) gist = Trim(line);
  }
  return Abbreviate(gist, kLastWordsShown);
}

}  // namespace

StatusOr<std::unique_ptr<Connection>> Connection::Open(EventLoop& loop,
                                                       const shell::Program& program,
                                                       Handlers handlers) {
  std::unique_ptr<Connection> connection(new Connection(std::move(handlers)));
  Connection* self = connection.get();
  ASSIGN_OR_RETURN(shell::SocketPair input, shell::SocketPair::Create());
  ASSIGN_OR_RETURN(shell::SocketPair output, shell::SocketPair::Create());
  ASSIGN_OR_RETURN(shell::SocketPair errors, shell::SocketPair::Create());
  self->input_ = loop.Adopt(std::move(input.ours));
  self->output_ = loop.Adopt(std::move(output.ours));
  self->errors_ = loop.Adopt(std::move(errors.ours));
  ASSIGN_OR_RETURN(self->child_, shell::Child::Start(
                                     loop, program,
                                     {input.theirs.get(), output.theirs.get(), errors.theirs.get()},
                                     [self](int status) { self->OnExit(status); }));
  self->output_->Start(
      {[self](std::string_view bytes) { self->OnOutput(bytes); }, [self] { self->child_->End(); }});
  const auto on_errors = [self](std::string_view bytes) {
    std::string& words = self->last_words_;
    words += bytes.substr(bytes.size() - std::min(bytes.size(), kLastWordsKept));
    words.erase(0, words.size() - std::min(words.size(), kLastWordsKept));
  };
  self->errors_->Start({on_errors, [] {}});
  return connection;
}

Connection::~Connection() {
  for (const std::shared_ptr<Channel>& channel : {input_, output_, errors_}) {
    if (channel != nullptr) channel->Close();
  }
}

int64_t Connection::Request(std::string_view method, const Json& params, OnResponse on_response) {
  awaited_[++last_id_] = std::move(on_response);
  Send(rpc::Request(last_id_, method, params));
  return last_id_;
}

void Connection::Cancel(int64_t id) {
  if (awaited_.erase(id) > 0) Notify("$/cancelRequest", {{"id", id}});
}

void Connection::Notify(std::string_view method, const Json& params) {
  Send(rpc::Notification(method, params));
}

void Connection::Send(std::string_view message) { input_->Send(framer_.Frame(message)); }

void Connection::End(std::string why) {
  if (!is_open()) return;
  why_ = std::move(why);
  input_->Close();
  output_->Close();
  child_->End();
}

void Connection::OnOutput(std::string_view bytes) {
  framer_.Feed(bytes);
  while (is_open()) {
    const std::optional<StatusOr<std::string>> text = framer_.Next();
    if (!text) return;
    StatusOr<Json> message = text->ok() ? ParseJson(**text, BrokenText::kRepair) : text->status();
    // What was lost may be an answer that someone waits for.
    if (!message.ok()) return End(fmt::format("sent nonsense ({})", MessageOf(message.status())));
    OnMessage(*message);
  }
}

void Connection::OnMessage(Json& message) {
  const std::string method = StringMember(message, "method");
  const Json& id = Member(message, "id");
  if (method.empty()) {
    if (!message.is_object()) return End("sent nonsense (a message that is no object)");
    if (const auto awaited = awaited_.extract(IntegerMember(message, "id").value_or(0)))
      awaited.mapped()(message);
  } else if (id.is_null()) {
    handlers_.on_notification(method, Member(message, "params"));
  } else {
    const std::optional<Json> result = handlers_.on_request(method, Member(message, "params"));
    Send(result ? rpc::Result(id, *result) : rpc::UnknownMethod(message));
  }
}

void Connection::OnExit(int status) {
  const std::string gist = GistOf(last_words_);
  End(fmt::format("exited with status {}{}", status, gist.empty() ? "" : " (" + gist + ")"));
  awaited_.clear();
  handlers_.on_end(*why_);
}

}  // namespace tandem::language
