#include "index/roles/test_files.h"

#include <optional>

#include "index/roles/declared_tests.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// What is left of a file's stem without the mark of a test; nothing if it bears none.
std::optional<std::string_view> WithoutTestMark(std::string_view path) {
  const std::string_view stem = StemOf(path);
  if (IsOneOf(stem, {"test", "tests"})) return "";
  for (const std::string_view prefix : {"test_", "test-", "tests_", "tst_"}) {
    if (stem.starts_with(prefix)) return stem.substr(prefix.size());
  }
  const size_t mark = stem.find_last_of("._-");
  if (mark != std::string_view::npos) {
    const std::string_view last = stem.substr(mark + 1);
    // Elsewhere `_spec` is short for a specification.
    const bool has_specs = stem[mark] == '.' || path.ends_with(".rb") || path.ends_with(".lua") ||
                           path.ends_with(".sh");
    if (IsOneOf(last, {"test", "tests", "unittest", "kunit"}) ||
        (has_specs && IsOneOf(last, {"spec", "e2e-spec", "cy"}))) {
      return stem.substr(0, mark);
    }
  }
  if (path.ends_with(".bats")) return stem;
  for (const std::string_view suffix : {"Test", "Tests", "TestCase"}) {
    if (stem.ends_with(suffix)) return stem.substr(0, stem.size() - suffix.size());
  }
  return std::nullopt;
}

bool IsTestFolder(std::string_view name) {
  if (name.ends_with("Test") || name.ends_with("Tests")) return true;
  const std::string_view last = name.substr(name.find_last_of("._-") + 1);
  return IsOneOf(last, {"test", "tests"}) ||
         IsOneOf(name, {"__tests__", "spec", "specs", "testdata", "testsuite", "unittests",
                        "selftests", "e2e", "testFixtures"});
}

bool IsInTestFolder(std::string_view path) {
  for (std::string_view folder = ParentOf(path); !folder.empty(); folder = ParentOf(folder)) {
    if (IsTestFolder(NameOfFile(folder))) return true;
  }
  return false;
}

}  // namespace

bool HasTestName(std::string_view path) {
  const std::optional<bool> declared = IsDeclaredTest(path);
  // A pattern for a usual folder of tests does not make tests of the helpers in it.
  if (declared && !(*declared && IsInTestFolder(path))) return *declared;
  return WithoutTestMark(path).has_value();
}

bool IsTestPath(std::string_view path) {
  if (const std::optional<bool> declared = IsDeclaredTest(path)) return *declared;
  return IsTestByConvention(path);
}

bool IsTestByConvention(std::string_view path) {
  return IsInTestFolder(path) || WithoutTestMark(path) || StemOf(path) == "conftest";
}

std::string SubjectOf(std::string_view path) {
  std::string_view stem = WithoutTestMark(path).value_or(StemOf(path));
  if (IsTestPath(path) && !HasTestName(path)) {
    // Marks that mean a test only in a folder of tests.
    if (stem.ends_with("Spec")) stem.remove_suffix(4);
    if (stem.ends_with("IT")) stem.remove_suffix(2);
    if (stem.starts_with("Test")) stem.remove_prefix(4);
  }
  if (IsOneOf(stem, {"", "index", "mod", "lib", "init", "__init__"})) {
    std::string_view folder = ParentOf(path);
    while (NameOfFile(folder) == "src" || IsTestFolder(NameOfFile(folder))) {
      folder = ParentOf(folder);
    }
    stem = NameOfFile(folder);
  }
  std::string subject = ToLower(stem);
  std::erase_if(subject, [](char c) { return c == '_' || c == '-' || c == '.'; });
  return subject;
}

}  // namespace tandem
