#include "index/syntax/may_define.h"

#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kNone = std::string_view::npos;
// How far to look on either side of a name.
constexpr size_t kReach = 300;

// Other characters may be white space.
bool IsAsciiWordByte(char c) { return IsLetter(c) || IsDigit(c) || c == '_'; }

bool Joins(std::string_view left, std::string_view right) {
  return !left.empty() && !right.empty() && IsAsciiWordByte(left.back()) &&
         IsAsciiWordByte(right.front());
}

std::string_view LastLineOf(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

// Whether, in C, the name between these can only be called.
bool IsCall(std::string_view before, std::string_view after) {
  if (!after.starts_with('(')) return false;
  const std::string_view lead = Trim(before);
  const std::string_view line = LastLineOf(lead);
  if (lead.empty() || line.find("//") != kNone || Trim(line).starts_with('#')) return false;
  if (std::string_view("=!?|").find(lead.back()) != kNone || Trim(line) == "return") return true;

  // What is left could head a function, unless it is indented and ends as a statement does.
  const size_t close = after.find(')');
  const std::string_view own_line = LastLineOf(before);
  if (close == kNone || own_line.empty() || !IsSpace(own_line.front())) return false;
  const std::string_view arguments = after.substr(1, close - 1);
  const bool has_value = arguments.starts_with('&') ||
                         (Holds(arguments, "->") && arguments.find_first_of("/[(") == kNone);
  return has_value ||
         ((lead.ends_with(';') || lead.ends_with('{')) && after.substr(close + 1).starts_with(';'));
}

}  // namespace

bool MayDefine(Language language, std::string_view text, std::string_view name) {
  for (size_t at = 0; (at = Find(text, name, at)) != kNone; ++at) {
    const size_t reach = std::min(at, kReach);
    const std::string_view before = text.substr(at - reach, reach);
    const std::string_view after = text.substr(at + name.size(), kReach);
    if (Joins(before, name) || Joins(name, after)) continue;
    if (language != Language::kC || !IsCall(before, after)) return true;
  }
  return false;
}

}  // namespace tandem
