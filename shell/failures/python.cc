#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "protocol/base/strings.h"
#include "shell/failures/readers.h"

namespace tandem::shell {
namespace {

std::optional<Spot> FrameOf(std::string_view text) {
  static const re2::LazyRE2 kFrame = {R"re(File "(.+)", line (\d+)(?:, in .*)?)re"};
  Spot spot;
  if (!text.starts_with("File \"") || !RE2::FullMatch(text, *kFrame, &spot.path, &spot.line)) {
    return {};
  }
  return spot;
}

void AddStack(std::vector<Spot> frames, std::string_view message, const char* source,
              Failures& failures) {
  std::ranges::reverse(frames);
  failures.Add({.spots = std::move(frames), .message = std::string(message), .source = source});
}

void ReadSummary(std::string_view text, Failures& failures) {
  static const re2::LazyRE2 kEntry = {
      R"((FAILED|ERROR) (.+?\.py)(?:::([\w:]+)(?:\[.*?\])?)?(?: - (.*))?)"};
  std::string outcome;
  Spot spot;
  Failure failure{.source = "pytest"};
  if (!RE2::FullMatch(text, *kEntry, &outcome, &spot.path, &failure.test, &failure.message)) return;
  RE2::GlobalReplace(&failure.test, "::", ".");
  if (failure.message.empty()) failure.message = ToLower(outcome);
  failure.spots = {spot};
  failures.Add(std::move(failure));
}

}  // namespace

void PythonReader::Read(const OutputLine& line, Failures& failures) {
  const std::string_view text = line.text;
  if (text.starts_with("===") && text.ends_with("===")) return ReadHeading(text, failures);
  if (section_ == Section::kFailures || section_ == Section::kCaptured) {
    // A long name leaves one underscore on each side; "_ _ _" only parts two frames.
    if (text.starts_with('_') && text.ends_with('_') && !text.starts_with("_ _ ") &&
        text.find(' ') != std::string_view::npos) {
      Finish(failures);
      section_ = Section::kFailures;
      in_test_ = true;
    } else if (text.starts_with("---") && text.find(" Captured ") != std::string_view::npos) {
      section_ = Section::kCaptured;
    } else if (section_ == Section::kFailures && !ReadTraceback(line, failures)) {
      ReadReport(text, failures);
    }
  } else if (!ReadTraceback(line, failures) && section_ == Section::kSummary && !gave_places_) {
    ReadSummary(text, failures);
  }
}

void PythonReader::Finish(Failures& failures) {
  if (!message_.empty() && !frames_.empty()) {
    AddStack(std::move(frames_), message_, "pytest", failures);
    gave_places_ = true;
  }
  frames_.clear();
  message_.clear();
  in_test_ = in_explanation_ = false;
}

void PythonReader::ReadHeading(std::string_view text, Failures& failures) {
  Finish(failures);
  const auto is = [&](std::string_view title) {
    return text.find(title) != std::string_view::npos;
  };
  if (section_ == Section::kSummary || is("= test session starts =")) gave_places_ = false;
  section_ = is("= FAILURES =") || is("= ERRORS =") ? Section::kFailures
             : is("= short test summary info =")    ? Section::kSummary
                                                    : Section::kNone;
}

void PythonReader::ReadReport(std::string_view text, Failures& failures) {
  const bool explains = text == "E" || text.starts_with("E ");
  const bool goes_on = std::exchange(in_explanation_, explains);
  if (explains) {
    const std::string_view words = Trim(text.substr(1));
    // A syntax error's place and code come before its message. Of a chain, the last counts.
    if (const std::optional<Spot> frame = FrameOf(words)) {
      frames_.push_back(*frame);
      message_.clear();
    } else if (!goes_on || (message_.empty() && !text.starts_with("E    "))) {
      message_ = words;
    }
    return;
  }
  if (text.starts_with("file ")) {
    // Where a fixture is missing.
    static const re2::LazyRE2 kUser = {R"(file (.+), line (\d+))"};
    Spot spot;
    if (RE2::FullMatch(text, *kUser, &spot.path, &spot.line)) frames_.push_back(spot);
    return;
  }
  const std::optional<Spot> spot = TakeSpot(text);
  if (!spot || !text.starts_with(':')) return;
  frames_.push_back(*spot);
  if (in_test_) return;
  // --tb=line
  message_ = Trim(text.substr(1));
  Finish(failures);
}

bool PythonReader::ReadTraceback(const OutputLine& line, Failures& failures) {
  if (const std::optional<Spot> frame = FrameOf(line.trimmed)) {
    traceback_.push_back(*frame);
    return true;
  }
  if (traceback_.empty()) return false;
  if (line.text.starts_with(' ')) return true;
  static const re2::LazyRE2 kException = {R"([\w.<>]+(: .*)?)"};
  std::vector<Spot> frames = std::exchange(traceback_, {});
  if (!RE2::FullMatch(line.text, *kException)) return false;
  const bool is_test = section_ == Section::kFailures;
  gave_places_ |= is_test;
  AddStack(std::move(frames), line.text, is_test ? "pytest" : "python", failures);
  return true;
}

}  // namespace tandem::shell
