#include "protocol/compat/codebone/shared.h"

#include <algorithm>

#include "protocol/base/shell_word.h"
#include "protocol/base/strings.h"

namespace tandem::compat::codebone {
namespace {

constexpr size_t kMostSuggestions = 5;

}  // namespace

void Walk::Declare(api::Fields& fields) {
  fields.Add("ignore", ignore, "Patterns of files to leave out, as in .gitignore");
  fields.Add("maxFiles", max_files, kNoEffect);
  fields.Add("maxFileBytes", max_file_bytes, kNoEffect);
  fields.Add("timeoutMs", timeout_ms, kNoEffect);
}

std::vector<std::string> Walk::Patterns() const {
  std::vector<std::string> patterns;
  for (const std::string& list : ignore) {
    bool in_braces = false;
    for (const std::string_view part : Split(list, ',')) {
      if (in_braces) {
        patterns.back().append(",").append(part);
      } else {
        patterns.emplace_back(Trim(part));
      }
      const size_t brace = part.find_last_of("{}");
      if (brace != std::string_view::npos) in_braces = part[brace] == '{';
    }
  }
  return patterns;
}

int64_t ClampLimit(int64_t limit) { return std::clamp<int64_t>(limit, 1, 1000); }

int64_t ClampBudget(int64_t budget) { return std::clamp<int64_t>(budget, 1000, 50'000); }

std::string KnownMode(const std::string& mode, std::span<const std::string_view> known) {
  return std::ranges::count(known, mode) > 0 ? mode : "full";
}

Json RangeOf(const Json& object) {
  return {{"startLine", Member(object, "startLine")}, {"endLine", Member(object, "endLine")}};
}

Json SuggestedNextReads(const Json& reads, std::string_view reason) {
  Json suggestions = Json::array();
  for (Json arguments : reads) {
    if (suggestions.size() == kMostSuggestions) break;
    const std::string tool = std::string(kPrefix) + StringMember(arguments, "command");
    const Json why = arguments.value("reason", Json(reason));
    arguments.erase("command");
    arguments.erase("reason");
    suggestions.push_back({{"tool", tool},
                           {"args", std::move(arguments)},
                           {"reason", why},
                           {"priority", suggestions.size() + 1}});
  }
  return suggestions;
}

std::string CommandRows(const Json& reads) {
  std::string text;
  for (const Json& read : reads) {
    text += fmt::format("  codebone {}{}\n", Shown(read.at("command")),
                        read.contains("path")
                            ? ' ' + EscapeControls(PathArgument(StringMember(read, "path")))
                            : "");
  }
  return text;
}

std::string ToUpper(std::string word) {
  for (char& c : word) c = IsLower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return word;
}

std::string Shown(const Json& value) {
  return EscapeControls(value.is_string() ? value.get<std::string>() : DumpJson(value));
}

}  // namespace tandem::compat::codebone
