// The parts of FailuresIn. Each reader is shown every line, and so turns most away by their first
// few bytes.
#pragma once

#include <optional>
#include <set>
#include <tuple>

#include "shell/failures/failures.h"

namespace tandem::shell {

// Takes the first line off `text`.
std::string_view TakeLine(std::string_view& text);

// Takes "path:line" or "path:line:column" off the start of `text`, if the path has an extension.
std::optional<Spot> TakeSpot(std::string_view& text);

struct OutputLine {
  std::string_view text;
  // Without its indentation.
  std::string_view trimmed;
  // The lines after it.
  std::string_view following;
};

class Failures {
 public:
  void Add(Failure failure);

  std::vector<Failure> all;
  // Those that make has entered, the innermost last.
  std::vector<std::string> folders;

 private:
  std::set<std::tuple<std::vector<Spot>, std::string, std::string>> seen_;
  size_t errors_ = 0;
  size_t warnings_ = 0;
};

// go test: failed tests and panics.
class GoTestReader {
 public:
  void Read(const OutputLine& line, Failures& failures);
  void Finish(Failures& failures, std::string_view package = "");

 private:
  // What a test logged is a failure only if the test fails, which -v says afterwards.
  std::vector<std::pair<std::string_view, Failure>> logged_;
  std::set<std::string_view> failed_;
  std::string_view test_;
  std::optional<Failure> panic_;
};

// pytest, and Python's own tracebacks.
class PythonReader {
 public:
  void Read(const OutputLine& line, Failures& failures);
  void Finish(Failures& failures);

 private:
  enum class Section { kNone, kFailures, kCaptured, kSummary };

  void ReadHeading(std::string_view text, Failures& failures);
  void ReadReport(std::string_view text, Failures& failures);
  bool ReadTraceback(const OutputLine& line, Failures& failures);

  Section section_ = Section::kNone;
  // Under the heading of one test.
  bool in_test_ = false;
  bool in_explanation_ = false;
  // Whether this run has given places, so that its summary adds nothing.
  bool gave_places_ = false;
  // The outermost first.
  std::vector<Spot> frames_;
  std::string message_;
  std::vector<Spot> traceback_;
};

}  // namespace tandem::shell
