#include "tests/index/resolve/fixture.h"

#include <re2/re2.h>

#include "index/query/target.h"
#include "index/query/uses.h"
#include "protocol/base/strings.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

constexpr std::string_view kFileMark = "//- ";

std::map<std::string, std::string> FilesOf(std::string_view marked) {
  std::map<std::string, std::string> files;
  std::string* text = nullptr;
  size_t indent = 0;
  for (const std::string_view line : Split(marked, '\n')) {
    if (Trim(line).starts_with(kFileMark)) {
      indent = line.find(kFileMark);
      text = &files[std::string(Trim(line).substr(kFileMark.size()))];
    } else if (text != nullptr) {
      *text += std::string(line.substr(std::min(indent, line.size()))) + '\n';
    }
  }
  return files;
}

}  // namespace

void ExpectReferences(std::string_view marked) {
  static const RE2 kMark(R"(\[[\[?]([#$]?[\w?!=-]*\w[?!=]?)[\]?]\])");
  std::map<std::string, std::string> expected = FilesOf(marked);
  std::map<std::string, std::string> found;
  const TempFolder folder;
  Target target{.column_unit = ColumnUnit::kUtf8};
  for (auto& [path, wanted] : expected) {
    std::string text = wanted;
    RE2::GlobalReplace(&text, kMark, "\\1");
    if (const size_t caret = text.find('^'); caret != std::string::npos) {
      const Position position = LineIndex(text).PositionOf(caret);
      target = {.scope = path, .line = position.line, .column = position.utf8};
      text.erase(caret, 1);
      wanted.erase(wanted.find('^'), 1);
    }
    folder.Write(path, text);
    found[path] = text;
  }
  LiveModel live(folder);
  live.AwaitIndex();
  live.Ask([&](Search& search) {
    const StatusOr<Resolution> resolution = Resolve(search, target);
    ASSERT_TRUE(resolution.ok()) << resolution.status();
    ASSERT_EQ(resolution->candidates.size(), 1U) << "candidates for " << resolution->name;
    EXPECT_FALSE(resolution->by_name_only);
    ModuleFinder modules(search);
    std::vector<Use> uses =
        FindUses(search, modules,
                 {.written = std::string(resolution->candidates[0].symbol.name()),
                  .candidates = resolution->candidates,
                  .filter = {.references = true, .imports = true}},
                 0, SIZE_MAX)
            .page;
    std::ranges::sort(uses, std::greater(), &Use::range);
    for (const Use& use : uses) {
      std::string& text = found[use.file.document->path()];
      text.insert(use.range.end, use.proven ? "]]" : "?]");
      text.insert(use.range.begin, use.proven ? "[[" : "[?");
    }
    for (const auto& [path, text] : found) EXPECT_EQ(text, expected[path]) << "in " << path;
  });
}

}  // namespace tandem
