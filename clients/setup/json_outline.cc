#include "clients/setup/json_outline.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace tandem::setup {
namespace {

// nlohmann's parser tells no positions and takes no trailing comma, so it only reads the scalars.
class Scanner {
 public:
  Scanner(std::string_view text, size_t at) : text_(text), at_(at) {}

  StatusOr<std::optional<JsonObject>> Top() {
    RETURN_IF_ERROR(Skip().status());
    if (at_ == text_.size()) return std::nullopt;
    ASSIGN_OR_RETURN(JsonObject object, Object(0, nullptr));
    RETURN_IF_ERROR(Skip().status());
    if (at_ < text_.size()) return Expected("the end of the file");
    return object;
  }

  // Here and below, `value` is null if it is not wanted.
  StatusOr<JsonObject> Object(size_t depth, Json* value) {
    JsonObject object{.open = at_};
    if (!Take('{')) return Expected("an object");
    if (value != nullptr) *value = Json::object();
    ASSIGN_OR_RETURN(object.tail, Skip());
    while (!Take('}')) {
      if (!object.members.empty() && !object.members.back().comma) return Expected("a comma or }");
      if (!Sees("\"")) return Expected("a key or }");
      ASSIGN_OR_RETURN(const Json key, Scalar());
      JsonMember& member =
          object.members.emplace_back(JsonMember{key.get<std::string>(), object.tail});
      RETURN_IF_ERROR(Skip().status());
      if (!Take(':')) return Expected("a colon");
      RETURN_IF_ERROR(Skip().status());
      member.value_start = at_;
      RETURN_IF_ERROR(Value(depth + 1, value != nullptr ? &(*value)[member.key] : nullptr));
      member.value_end = at_;
      ASSIGN_OR_RETURN(object.tail, Skip());
      if (!Take(',')) continue;
      member.comma = at_ - 1;
      ASSIGN_OR_RETURN(object.tail, Skip());
    }
    return object;
  }

  Status Value(size_t depth, Json* value) {
    if (depth > kMaxJsonDepth) return Expected("less nesting");
    if (Sees("{")) return Object(depth, value).status();
    if (Take('[')) return Elements(depth, value);
    ASSIGN_OR_RETURN(Json scalar, Scalar());
    if (value != nullptr) *value = std::move(scalar);
    return OkStatus();
  }

 private:
  Status Elements(size_t depth, Json* value) {
    if (value != nullptr) *value = Json::array();
    for (bool may_go_on = true;; may_go_on = Take(',')) {
      RETURN_IF_ERROR(Skip().status());
      if (Take(']')) return OkStatus();
      if (!may_go_on) return Expected("a comma or ]");
      RETURN_IF_ERROR(Value(depth + 1, value != nullptr ? &value->emplace_back() : nullptr));
      RETURN_IF_ERROR(Skip().status());
    }
  }

  StatusOr<Json> Scalar() {
    size_t end = at_ + 1;
    if (Sees("\"")) {
      while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      end = text_.find_first_of(" \t\r\n,:/[]{}\"", at_);
    }
    const std::string_view token = text_.substr(at_, end - at_);
    StatusOr<Json> value = ParseJson(token, BrokenText::kRepair);
    if (!value.ok()) return Expected(Sees("\"") ? "a well-formed string" : "a value");
    at_ += token.size();
    return value;
  }

  // Passes white space and comments, and returns the white space after the last comment.
  StatusOr<Gap> Skip() {
    for (Gap gap{at_};;) {
      gap.end = at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
      if (Sees("//")) {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
        gap = {.start = at_, .ends_comment = true};
      } else if (Sees("/*")) {
        const size_t close = text_.find("*/", at_ + 2);
        if (close == std::string_view::npos) return Expected("this comment to end");
        gap = {.start = at_ = close + 2};
      } else {
        return gap;
      }
    }
  }

  bool Sees(std::string_view token) const { return text_.substr(at_).starts_with(token); }

  bool Take(char c) {
    const bool is_next = Sees({&c, 1});
    if (is_next) ++at_;
    return is_next;
  }

  Status Expected(std::string_view what) const {
    return Error(ErrorCode::kConfigInvalid, "line {} does not parse: expected {}",
                 std::ranges::count(text_.substr(0, at_), '\n') + 1, what);
  }

  std::string_view text_;
  size_t at_;
};

}  // namespace

const JsonMember* JsonObject::Find(std::string_view key) const {
  const auto member = std::ranges::find(members.rbegin(), members.rend(), key, &JsonMember::key);
  return member == members.rend() ? nullptr : &*member;
}

StatusOr<std::optional<JsonObject>> TopObject(std::string_view text) {
  return Scanner(text, 0).Top();
}

StatusOr<JsonObject> ObjectOf(std::string_view text, const JsonMember& member) {
  if (text[member.value_start] != '{')
    return Error(ErrorCode::kConfigInvalid, "its \"{}\" is not an object", member.key);
  return Scanner(text, member.value_start).Object(0, nullptr);
}

StatusOr<Json> ValueOf(std::string_view text, const JsonMember& member) {
  Json value;
  RETURN_IF_ERROR(Scanner(text, member.value_start).Value(0, &value));
  return value;
}

}  // namespace tandem::setup
