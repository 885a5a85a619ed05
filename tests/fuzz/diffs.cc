// A file's name on the first line, its text, a line of `=====`, and its new text. The diff that
// tandem writes, applied by tandem, gives the new text.
#include "editing/diff.h"
#include "editing/patch.h"
#include "editing/plan.h"
#include "protocol/base/encoding.h"
#include "protocol/base/utf8.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

// An edit keeps a file's encoding and its kind of line break, whatever the patch has.
bool IsPlain(std::string_view text) {
  return IsUtf8(text) && DetectEncoding(text) == Encoding() && text.find('\r') == text.npos;
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string name(TakeLine(input));
  const std::string before(TakeUntil(input, "=====\n"));
  const editing::FileChange change{.path = "in/" + name, .before = before, .after{input}};
  const std::string diff = editing::UnifiedDiff({&change, 1}).value();
  if (name.empty() || name.find_first_of(std::string_view("/\0", 2)) != name.npos ||
      !editing::CheckEditable(change.path).ok() || !IsUtf8(name) || !IsPlain(before) ||
      !IsPlain(input) || before == input) {
    return;
  }

  const auto read = [&](const std::string& path) {
    return path == change.path ? change.before : std::nullopt;
  };
  const editing::Plan plan = editing::PlanEdit(editing::ParsePatch(diff, "").value(), read).value();
  REQUIRE(plan.changes.files.size() == 1);
  REQUIRE(plan.changes.files[0].path == change.path);
  REQUIRE(plan.changes.files[0].after == change.after);
}

}  // namespace tandem
