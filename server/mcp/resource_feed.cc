#include "server/mcp/resource_feed.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/base/hash.h"
#include "protocol/base/multiline_error.h"
#include "protocol/jsonrpc.h"
#include "protocol/mcp/resources.h"
#include "server/operations/effective_settings.h"

namespace tandem {
namespace {

constexpr auto kQuiet = std::chrono::milliseconds(300);
constexpr auto kLongestDelay = std::chrono::seconds(2);

bool IsPending(const api::Reply& reply) {
  if (reply.structured == nullptr) return false;
  const Json& checked = MemberAtPath(*reply.structured, "data.checked");
  return std::any_of(checked.begin(), checked.end(),
                     [](const Json& file) { return Member(file, "status") == "pending"; });
}

uint64_t HashOf(const StatusOr<std::string>& text) {
  return StableHash(text.ok() ? *text : MessageOf(text.status()));
}

Status FailureIn(const api::Reply& reply) {
  const Json envelope = reply.structured == nullptr ? Json() : *reply.structured;
  const std::string message = StringMember(envelope, "error");
  return MakeMultilineError(
      ErrorCodeNamed(StringMember(envelope, "errorCode")).value_or(ErrorCode::kInternal),
      message.empty() ? reply.text : message);
}

void CallTool(Dispatcher& dispatcher, const mcp::Reading& reading, Request request,
              const std::function<void(api::Reply)>& done) {
  constexpr api::Format kJson = api::Format::kJson;
  if (reading.tool == EffectiveSettings::kSpec.name) {
    return dispatcher.Call<EffectiveSettings>(
        std::move(request), {}, [done](const StatusOr<api::Answer<Json>>& answer) {
          if (!answer.ok()) return done(api::FailureReply(answer.status(), kJson));
          done(api::internal::JsonReply([&](Json& data) { data = answer->result; }, answer->notes));
        });
  }
  const StatusOr<const api::Operation*> operation = api::FindOperation(reading.tool);
  if (!operation.ok()) return done(api::FailureReply(operation.status(), kJson));
  dispatcher.CallTool(**operation, std::move(request), reading.Arguments(), done);
}

}  // namespace

void ResourceFeed::Read(const std::string& uri, Request request, OnText done) {
  Fetch(uri, std::move(request),
        [alive = weak_from_this(), uri, done = std::move(done)](const StatusOr<std::string>& text) {
          const auto self = alive.lock();
          if (self != nullptr && self->watched_.contains(uri)) self->NoteRead(uri, text);
          done(text);
        });
}

void ResourceFeed::Fetch(const std::string& uri, Request request, OnText done) {
  const StatusOr<mcp::Reading> reading = mcp::Reading::Of(uri);
  if (!reading.ok()) return done(reading.status());
  CallTool(services_.dispatcher, *reading, std::move(request),
           [alive = weak_from_this(), uri, reading, done = std::move(done)](api::Reply reply) {
             if (const auto self = alive.lock();
                 self && self->watched_.contains(uri) && IsPending(reply)) {
               self->watched_.at(uri).stale = true;
               self->Settle();
             }
             reply.is_error && !reply.is_report ? done(FailureIn(reply))
                                                : done(reading->TextOf(std::move(reply)));
           });
}

void ResourceFeed::Watch(const std::set<std::string>& uris) {
  std::erase_if(watched_, [&](const auto& entry) { return !uris.contains(entry.first); });
  for (const std::string& uri : uris) watched_.try_emplace(uri);
}

void ResourceFeed::OnChange() {
  for (auto& [uri, watched] : watched_) watched.stale = true;
  if (!watched_.empty()) Settle();
}

void ResourceFeed::Settle() {
  if (settling_ == nullptr) first_change_ = Clock::now();
  const Clock::duration left = first_change_ + kLongestDelay - Clock::now();
  settling_ = services_.loop.After(std::min<Clock::duration>(kQuiet, left), [this] {
    settling_ = nullptr;
    CheckNext();
  });
}

void ResourceFeed::CheckNext() {
  const auto is_stale = [](const auto& entry) { return entry.second.stale; };
  auto next = std::find_if(watched_.upper_bound(last_checked_), watched_.end(), is_stale);
  if (next == watched_.end()) next = std::ranges::find_if(watched_, is_stale);
  if (busy_ || next == watched_.end()) return;
  busy_ = true;
  next->second.stale = false;
  last_checked_ = next->first;
  Fetch(last_checked_, {.caller = caller_, .cancellation = checking_},
        [alive = weak_from_this(), uri = last_checked_](const StatusOr<std::string>& text) {
          const auto self = alive.lock();
          if (self == nullptr) return;
          self->busy_ = false;
          if (self->watched_.contains(uri) &&
              std::exchange(self->watched_.at(uri).hash, HashOf(text)) != HashOf(text))
            self->send_(rpc::Notification(mcp::kResourceUpdated, {{"uri", uri}}));
          if (self->settling_ == nullptr) self->CheckNext();
        });
}

void ResourceFeed::NoteRead(const std::string& uri, const StatusOr<std::string>& text) {
  // A read that is ahead of the checks settles nothing: the change may yet be taken back, and
  // others who share the connection have not seen it.
  std::optional<uint64_t>& hash = watched_.at(uri).hash;
  if (hash != HashOf(text)) hash.reset();
}

}  // namespace tandem
