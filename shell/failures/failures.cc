// Compilers, Rust's panics and Node's stacks, none of which need to remember earlier lines.
#include "shell/failures/failures.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "shell/failures/readers.h"

namespace tandem::shell {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMostOfEach = 1000;
constexpr size_t kLongestMessage = 400;
constexpr size_t kLongestLine = 8192;
// How far to look for the rest of a report.
constexpr int kMostLines = 60;

// Takes ":12".
bool TakeNumber(std::string_view& text, int64_t& number) {
  if (text.size() < 2 || text[0] != ':' || !IsDigit(text[1])) return false;
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), value);
  if (error != std::errc()) return false;
  number = value;
  text.remove_prefix(end - text.data());
  return true;
}

Severity SeverityOf(std::string_view word) {
  return word == "warning" ? Severity::kWarning : Severity::kError;
}

// `first`, and the indented lines that go on from it.
std::string Continued(std::string_view first, std::string_view following) {
  std::string message(first);
  for (int count = 0; count < kMostLines && following.starts_with(' '); ++count) {
    message.append(" ").append(TakeLine(following));
  }
  return CollapseSpace(message);
}

void ReadFolder(std::string_view text, Failures& failures) {
  static const re2::LazyRE2 kMove = {
      R"((?:g?make|ninja)(?:\[\d+\])?: (Entering|Leaving) directory [`'‘](.*)['’])"};
  std::string verb;
  std::string folder;
  if (!RE2::FullMatch(text, *kMove, &verb, &folder)) return;
  if (verb == "Entering") {
    failures.folders.push_back(folder);
  } else if (const auto left = std::ranges::find(failures.folders, folder);
             left != failures.folders.end()) {
    failures.folders.erase(left);
  }
}

// A line that starts with its place.
void ReadPlaced(const OutputLine& line, Failures& failures) {
  static const re2::LazyRE2 kCompiler = {R"(: (?:fatal )?(error|warning)(?:\[(\w+)\])?: (.+))"};
  static const re2::LazyRE2 kLinker = {R"((?::\(\S+\))?: ((?:undefined ref|multiple def).+))"};
  static const re2::LazyRE2 kPretty = {R"( - (error|warning) (TS\d+: .+))"};
  std::string_view rest = line.text;
  if (const size_t colon = rest.find(':'); colon != kNone && rest.substr(colon).starts_with(": ")) {
    const std::string_view tool = NameOfFile(rest.substr(0, colon));
    if (tool != "vet" && tool != "ld" && !tool.starts_with("ld.")) return;
    rest.remove_prefix(colon + 2);
  }
  const std::optional<Spot> spot = TakeSpot(rest);
  if (!spot) return;
  const std::string_view extension = ExtensionOf(spot->path);
  const bool has_column = spot->column > 0;
  std::string severity;
  std::string code;
  std::string message;
  if (rest.starts_with(" - ") && RE2::FullMatch(rest, *kPretty, &severity, &message)) {
    failures.Add({{*spot},
                  Counting::kUtf16,
                  SeverityOf(severity),
                  Continued(message, line.following),
                  "tsc"});
  } else if (rest.size() < 3 || (!rest.starts_with(": ") && rest[1] != '(') || IsSpace(rest[2])) {
    return;
  } else if (extension == "go") {
    if (has_column)
      failures.Add({{*spot}, {}, Severity::kError, std::string(rest.substr(2)), "go"});
  } else if ((has_column || IsAmong(extension, "c cc cpp cxx h hh hpp s S")) &&
             RE2::FullMatch(rest, *kCompiler, &severity, &code, &message)) {
    const bool is_rust = extension == "rs";
    failures.Add({{*spot},
                  is_rust ? Counting::kCharacters : Counting::kCells,
                  SeverityOf(severity),
                  code.empty() ? message : code + ": " + message,
                  is_rust ? "rustc" : "cc"});
  } else if (RE2::FullMatch(rest, *kLinker, &message)) {
    failures.Add({{*spot}, {}, Severity::kError, message, "cc"});
  }
}

void ReadPlainTsc(const OutputLine& line, Failures& failures) {
  static const re2::LazyRE2 kPlain = {
      R"(([^:\s][^:]*)\((\d+),(\d+)\): (error|warning) (TS\d+: .+))"};
  const size_t colon = line.text.find(':');
  if (colon == kNone || colon == 0 || line.text[colon - 1] != ')') return;
  Spot spot;
  std::string severity;
  std::string message;
  if (RE2::FullMatch(line.text, *kPlain, &spot.path, &spot.line, &spot.column, &severity,
                     &message)) {
    failures.Add({{spot},
                  Counting::kUtf16,
                  SeverityOf(severity),
                  Continued(message, line.following),
                  "tsc"});
  }
}

void ReadRustc(const OutputLine& line, Failures& failures) {
  static const re2::LazyRE2 kHead = {R"((error|warning)(?:\[(\w+)\])?: (.+))"};
  static const re2::LazyRE2 kLabel = {R"( *\|[ |_-]*\^+[ -]* ([^-^ ].*))"};
  std::string_view following = line.following;
  std::string_view place = Trim(TakeLine(following));
  std::string severity;
  std::string code;
  std::string message;
  if (!TakePrefix(place, "--> ")) return;
  const std::optional<Spot> spot = TakeSpot(place);
  if (!spot || !RE2::FullMatch(line.text, *kHead, &severity, &code, &message)) return;
  // "mismatched types" says little without the words under the code.
  for (int count = 0; count < kMostLines; ++count) {
    const std::string_view text = TakeLine(following);
    if (text.empty() || IsLetter(text[0])) break;
    if (std::string label; RE2::FullMatch(text, *kLabel, &label)) {
      if (!label.starts_with("help:")) message += ": " + label;
      break;
    }
  }
  failures.Add({{*spot},
                Counting::kCharacters,
                SeverityOf(severity),
                code.empty() ? message : code + ": " + message,
                "rustc"});
}

void ReadRustPanic(const OutputLine& line, Failures& failures) {
  // Before Rust 1.73, the message came first.
  static const re2::LazyRE2 kPanic = {R"(thread '.*?'(?: \(\d+\))? panicked at (?:'(.*)', )?(.+))"};
  std::string message;
  std::string place;
  if (!RE2::FullMatch(line.text, *kPanic, &message, &place)) return;
  std::string_view rest = place;
  const std::optional<Spot> spot = TakeSpot(rest);
  if (!spot) return;
  if (std::string_view following = line.following; message.empty()) {
    const std::string_view first = TakeLine(following);
    message = Continued(first, following);
  }
  failures.Add({{*spot}, Counting::kCharacters, Severity::kError, message, "rustc"});
}

// `line` is followed by what may be a stack's first frame.
void ReadNodeStack(const OutputLine& line, Failures& failures) {
  static const re2::LazyRE2 kHead = {R"((?:Uncaught )?\w*(?:Error|Exception)\b.*)"};
  static const re2::LazyRE2 kFrame = {
      R"( +at (?:async )?(?:[^(]* \()?(?:file://)?([^:]+):(\d+):(\d+)\)?(?: \{)?)"};
  if (!RE2::FullMatch(line.text, *kHead)) return;
  Failure failure{{}, Counting::kUtf16, Severity::kError, std::string(line.text), "node"};
  std::string_view following = line.following;
  for (int count = 0; count < kMostLines && following.starts_with("    at "); ++count) {
    Spot spot;
    if (RE2::FullMatch(TakeLine(following), *kFrame, &spot.path, &spot.line, &spot.column)) {
      failure.spots.push_back(std::move(spot));
    }
  }
  failures.Add(std::move(failure));
}

}  // namespace

std::string_view TakeLine(std::string_view& text) {
  const size_t end = std::min(text.find('\n'), text.size());
  const std::string_view line = text.substr(0, std::min(end, kLongestLine));
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

std::optional<Spot> TakeSpot(std::string_view& text) {
  const size_t colon = text.find(':');
  if (colon == kNone || colon == 0 || IsSpace(text[0])) return {};
  const std::string_view path = text.substr(0, colon);
  std::string_view rest = text.substr(colon);
  Spot spot;
  if (!TakeNumber(rest, spot.line)) return {};
  TakeNumber(rest, spot.column);
  // A time of day has none, and a fraction of a second is none.
  const size_t dot = path.find_last_of("./ ");
  if (dot == kNone || path[dot] != '.' || !IsLetter(text[dot + 1])) return {};
  spot.path = path;
  text = rest;
  return spot;
}

void Failures::Add(Failure failure) {
  size_t& count = failure.severity == Severity::kError ? errors_ : warnings_;
  if (failure.spots.empty() || count == kMostOfEach) return;
  failure.message = Abbreviate(Trim(failure.message), kLongestMessage);
  if (!folders.empty()) failure.folder = folders.back();
  const std::string scope = failure.folder + failure.package + failure.test;
  if (!seen_.emplace(failure.spots, failure.message, scope).second) return;
  ++count;
  all.push_back(std::move(failure));
}

std::vector<Failure> FailuresIn(std::string_view output) {
  // Every report has one or the other.
  if (output.find(':') == kNone && output.find('=') == kNone) return {};
  Failures failures;
  GoTestReader go;
  PythonReader python;
  bool is_clang = false;
  while (!output.empty()) {
    const std::string_view text = TakeLine(output);
    const size_t indentation = std::min(text.find_first_not_of(" \t"), text.size());
    const OutputLine line{text, text.substr(indentation), output};
    go.Read(line, failures);
    python.Read(line, failures);
    if (text.empty() || indentation > 0) continue;
    ReadPlaced(line, failures);
    ReadPlainTsc(line, failures);
    if (text.starts_with("error") || text.starts_with("warning")) ReadRustc(line, failures);
    if (text.starts_with("thread '")) ReadRustPanic(line, failures);
    if (output.starts_with("    at ")) ReadNodeStack(line, failures);
    if (text.starts_with("make") || text.starts_with("gmake") || text.starts_with("ninja")) {
      ReadFolder(text, failures);
    }
    is_clang |= IsDigit(text[0]) && text.ends_with(" generated.");
  }
  go.Finish(failures);
  python.Finish(failures);
  // Only its last line tells clang, which counts bytes, from gcc.
  for (Failure& failure : failures.all) {
    if (is_clang && failure.counting == Counting::kCells) failure.counting = Counting::kBytes;
  }
  return std::move(failures.all);
}

}  // namespace tandem::shell
