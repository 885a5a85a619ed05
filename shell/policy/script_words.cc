// What can be read of a script without a grammar.
#include <algorithm>
#include <charconv>
#include <utility>

#include "protocol/base/strings.h"
#include "shell/policy/script.h"

namespace tandem::shell {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Where the single quote that opens at `at` closes, or the end of the text.
size_t ClosingQuote(std::string_view text, size_t at) {
  const bool has_escapes = at > 0 && text[at - 1] == '$';
  for (++at; at < text.size() && text[at] != '\''; ++at) {
    if (has_escapes && text[at] == '\\') ++at;
  }
  return std::min(at, text.size());
}

class Guesser {
 public:
  explicit Guesser(std::vector<SimpleCommand>& commands) : commands_(commands) {}

  void Read(std::string_view text) {
    for (size_t at = 0; at < text.size(); ++at) at = Step(text, at);
    while (!outer_.empty()) Leave();
    EndCommand(false);
  }

 private:
  enum class Target { kWord, kOutput, kInput, kNothing };
  struct Level {
    SimpleCommand command;
    std::string word;
    Target target = Target::kWord;
    bool quoted = false;
    char closer = 0;
  };

  // Returns the last index that it took.
  size_t Step(std::string_view text, size_t at) {
    const char c = text[at];
    const std::string_view rest = text.substr(at);
    if (c == '\\') {
      // Backquotes nest by being escaped.
      if (rest.starts_with("\\`") && level_.closer == '`') {
        Enter('\\');
      } else if (rest.starts_with("\\`") && level_.closer == '\\') {
        Leave();
      } else if (!rest.starts_with("\\\n")) {
        level_.word += rest.substr(0, 2);
      }
      return at + 1;
    }
    if (!outer_.empty() && c == level_.closer && !level_.quoted) {
      Leave();
    } else if (c == '`') {
      Enter('`');
    } else if (rest.starts_with("$(")) {
      Enter(')');
      return at + 1;
    } else if (c == '"' || level_.quoted) {
      level_.quoted ^= c == '"';
      level_.word += c;
    } else if (c == '\'') {
      const size_t end = ClosingQuote(text, at);
      level_.word += text.substr(at, end + 1 - at);
      return end;
    } else if (c == '#' && level_.word.empty()) {
      return std::min(text.find('\n', at), text.size()) - 1;
    } else if (c == '<' || c == '>' || rest.starts_with("&>")) {
      return at + Redirect(rest) - 1;
    } else if (c == '|') {
      EndCommand(!rest.starts_with("||"));
      if (rest.starts_with("||") || rest.starts_with("|&")) return at + 1;
    } else if (c == '(') {
      EndCommand(false);
      Enter(')');
    } else if (c == ';' || c == '&' || c == ')' || c == '\n') {
      EndCommand(false);
    } else if (IsSpace(c)) {
      EndWord();
    } else {
      level_.word += c;
    }
    return at;
  }

  size_t Redirect(std::string_view rest) {
    if (std::ranges::all_of(level_.word, IsDigit)) level_.word.clear();
    EndWord();
    const std::string_view sign = rest.substr(0, rest.find_first_not_of("<>&|"));
    level_.target = sign == "<<<"             ? Target::kInput
                    : sign.find('>') != kNone ? Target::kOutput
                                              : Target::kNothing;
    return sign.size();
  }

  void Enter(char closer) { outer_.push_back(std::exchange(level_, {.closer = closer})); }

  void Leave() {
    EndCommand(false);
    level_ = std::move(outer_.back());
    outer_.pop_back();
    level_.word += "$_";
  }

  void EndWord() {
    if (level_.word.empty()) return;
    std::string word = Unquote(std::exchange(level_.word, {}));
    const Target target = std::exchange(level_.target, Target::kWord);
    if (target == Target::kInput) {
      level_.command.input += word + '\n';
    } else if (target == Target::kOutput) {
      level_.command.outputs.push_back(std::move(word));
    } else if (target == Target::kWord && (word == "{" || word == "}")) {
      EndCommand(false);
    } else if (target == Target::kWord) {
      level_.command.words.push_back(std::move(word));
    }
  }

  void EndCommand(bool is_piped) {
    EndWord();
    level_.target = Target::kWord;
    SimpleCommand& command = level_.command;
    if (command.words.empty() && command.outputs.empty()) return;
    const size_t first = command.upstream_end > 0 ? command.upstream_begin : commands_.size();
    commands_.push_back(std::exchange(command, {}));
    if (is_piped) command = {.upstream_begin = first, .upstream_end = commands_.size()};
  }

  std::vector<SimpleCommand>& commands_;
  Level level_;
  std::vector<Level> outer_;
};

}  // namespace

std::vector<SimpleCommand> GuessCommands(std::string_view script) {
  std::vector<SimpleCommand> commands;
  Guesser(commands).Read(script);
  if (script.find("<<") == kNone) return commands;
  // An apostrophe in a heredoc must not hide the lines after it.
  for (const std::string_view line : Split(script, '\n')) Guesser(commands).Read(line);
  return commands;
}

std::string Unquote(std::string_view word) {
  std::string text;
  bool quoted = false;
  for (size_t at = 0; at < word.size(); ++at) {
    const char c = word[at];
    const char next = at + 1 < word.size() ? word[at + 1] : '\0';
    if (c == '\\' && next != '\0') {
      if (quoted && std::string_view("\"\\$`\n").find(next) == kNone) text += c;
      if (next != '\n') text += next;
      ++at;
    } else if (c == '"') {
      quoted = !quoted;
    } else if (c == '\'' && !quoted) {
      const size_t end = ClosingQuote(word, at);
      const std::string_view inside = word.substr(at + 1, end - at - 1);
      text += at > 0 && word[at - 1] == '$' ? Unescape(inside) : std::string(inside);
      at = end;
    } else if (c != '$' || quoted || (next != '\'' && next != '"')) {
      text += c;
    }
  }
  return text;
}

std::string Unescape(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
      continue;
    }
    const char c = text[++at];
    const std::string_view digits = c == 'x' ? text.substr(at + 1, 2) : text.substr(at, 3);
    unsigned code = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, c == 'x' ? 16 : 8);
    if (error == std::errc()) {
      plain += static_cast<char>(code);
      at = end - text.data() - 1;
    } else {
      plain += c == 'n' || c == 'r' ? '\n' : c == 't' ? '\t' : c;
    }
  }
  return plain;
}

}  // namespace tandem::shell
