#include "index/files/git_config.h"

#include <algorithm>

#include "index/files/glob.h"
#include "protocol/base/find.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr uint64_t kMaxConfigBytes = uint64_t{16} << 20;
constexpr int kMaxIncludeDepth = 10;  // As in git.
constexpr int kMaxIncludes = 100;

struct Setting {
  std::string key;  // "section.name" or "section.Subsection.name".
  std::string value;
};

class ConfigParser {
 public:
  explicit ConfigParser(std::string_view text) : rest_(text) { TakePrefix(rest_, "\xef\xbb\xbf"); }

  // Nothing at the end of the text or at a syntax error.
  std::optional<Setting> Next() {
    while (!rest_.empty() && !failed_) {
      if (IsLetter(rest_.front())) return TakeSetting();
      const char c = Take();
      if (c == '[') {
        TakeSection();
      } else if (c == '#' || c == ';') {
        SkipLine();
      } else if (!IsSpace(c)) {
        failed_ = true;
      }
    }
    return std::nullopt;
  }

  bool failed() const { return failed_; }

 private:
  // CRLF and the end of the text both read as '\n'.
  char Take() {
    if (rest_.empty() || TakePrefix(rest_, "\r\n")) return '\n';
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  void SkipLine() { rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size())); }
  void SkipBlanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  std::string TakeName() {
    const auto in_name = [](char c) { return IsLetter(c) || IsDigit(c) || c == '-' || c == '.'; };
    std::string name;
    while (!rest_.empty() && in_name(rest_.front())) name += ToLower(Take());
    SkipBlanks();
    return name;
  }

  void TakeSection() {
    section_ = TakeName() + '.';
    if (TakePrefix(rest_, "\"")) {
      for (char c = Take(); c != '"' && c != '\n'; c = Take()) section_ += c == '\\' ? Take() : c;
      section_ += '.';
    }
    failed_ = Take() != ']';
  }

  std::optional<Setting> TakeSetting() {
    Setting setting{section_ + TakeName(), "true"};
    if (const char c = Take(); c == '=') {
      setting.value = TakeValue();
    } else if (c != '\n') {
      failed_ = true;
    }
    if (failed_) return std::nullopt;
    return setting;
  }

  std::string TakeValue() {
    std::string value;
    size_t kept = 0;  // Unquoted spaces at the end are dropped.
    bool quoted = false;
    for (char c = Take(); c != '\n'; c = Take()) {
      if (!quoted && (c == '#' || c == ';')) {
        SkipLine();
      } else if (!quoted && IsSpace(c)) {
        if (!value.empty()) value += c;
      } else {
        if (c == '"') {
          quoted = !quoted;
        } else if (c == '\\') {
          AppendEscaped(Take(), value);
        } else {
          value += c;
        }
        kept = value.size();
      }
    }
    failed_ |= quoted;
    value.resize(kept);
    return value;
  }

  void AppendEscaped(char c, std::string& value) {
    constexpr std::string_view kWritten = "ntb\\\"";
    constexpr std::string_view kMeant = "\n\t\b\\\"";
    if (const size_t at = kWritten.find(c); at != std::string_view::npos) {
      value += kMeant[at];
    } else if (c != '\n') {
      failed_ = true;
    }
  }

  std::string_view rest_;
  std::string section_;
  bool failed_ = false;
};

}  // namespace

void GitConfig::Load(const std::string& path, int depth) {
  const std::string text = inputs_.Read(path, kMaxConfigBytes);
  ConfigParser parser(text);
  while (std::optional<Setting> setting = parser.Next()) {
    if (!IsInclude(setting->key, path)) {
      values_[setting->key] = std::move(setting->value);
    } else if (depth < kMaxIncludeDepth && ++includes_ <= kMaxIncludes) {
      Load(Expand(setting->value, ParentOf(path)), depth + 1);
    } else {
      inputs_.Report(Error(ErrorCode::kConfigInvalid, "{} includes too many files", path));
    }
  }
  if (parser.failed()) {
    inputs_.Report(Error(ErrorCode::kConfigInvalid,
                         "{} has a syntax error; the settings after it are not used", path));
  }
}

bool GitConfig::IsInclude(std::string_view key, std::string_view file) {
  constexpr std::string_view kPath = ".path";
  if (key == "include.path") return true;
  return TakePrefix(key, "includeif.") && key.ends_with(kPath) &&
         Holds(key.substr(0, key.size() - kPath.size()), file);
}

bool GitConfig::Holds(std::string_view condition, std::string_view file) {
  const std::string_view under = condition.ends_with('/') ? "**" : "";
  if (TakePrefix(condition, "onbranch:")) {
    const std::string head = inputs_.Read(JoinPath(git_dir_, "HEAD"), kMaxConfigBytes);
    std::string_view branch = Trim(head);
    return TakePrefix(branch, "ref: refs/heads/") &&
           MatchesGlob(std::string(condition).append(under), branch);
  }
  const bool any_case = TakePrefix(condition, "gitdir/i:");
  if (!any_case && !TakePrefix(condition, "gitdir:")) return false;
  const bool beside_file = TakePrefix(condition, "./");
  const std::string real_home = RealPath(home_).value_or(home_);
  std::string pattern = TakePrefix(condition, "~/")
                            ? JoinPath(real_home, condition)
                            : Expand(condition, beside_file ? ParentOf(file) : "**");
  if (!under.empty()) pattern = JoinPath(pattern, under);
  return MatchesGlob(pattern, git_dir_, any_case ? LetterCase::kIgnored : LetterCase::kExact);
}

std::optional<std::string> GitConfig::Text(const std::string& key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

bool GitConfig::Flag(const std::string& key) const {
  const std::string value = ToLower(Text(key).value_or(""));
  return value == "true" || value == "yes" || value == "on" || ParseInteger(value).value_or(0) != 0;
}

std::string GitConfig::Expand(std::string_view path, std::string_view relative_to) const {
  if (path.starts_with('/')) return std::string(path);
  if (!home_.empty() && TakePrefix(path, "~/")) return JoinPath(home_, path);
  return JoinPath(relative_to, path);
}

}  // namespace tandem
