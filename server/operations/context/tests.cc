#include "server/operations/context/tests.h"

#include <algorithm>
#include <cmath>

#include "index/impact/related_tests.h"
#include "index/impact/test_command.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using rank::Passage;
using rank::RankedFile;

constexpr size_t kMostTestsRead = 24;
constexpr size_t kMostTestRelations = 30;
constexpr size_t kMostTestsInCommand = 8;

// By its name, or by what marks it, as `@Test` does.
bool IsNamedAsTest(const Passage& passage) {
  if (!IsFunction(passage)) return false;
  const Definition& definition = passage.symbol->definition();
  const ByteRange head{definition.extent.begin, definition.name.end};
  return ToLower(head.In(passage.symbol->document->text())).find("test") != std::string::npos;
}

// Helpers stay only where no test matches, or none can be told from them.
void KeepTests(std::vector<Passage>& passages) {
  if (std::ranges::any_of(passages, &Passage::is_test_block)) {
    std::erase_if(passages, [](const Passage& each) { return !each.is_test_block; });
  } else if (std::ranges::any_of(passages, IsNamedAsTest)) {
    std::erase_if(passages, std::not_fn(IsNamedAsTest));
  } else {
    std::erase_if(passages, [](const Passage& each) { return each.symbol && !IsFunction(each); });
  }
}

// Many tests reach a file through a package's index, so those nearest the goal come first.
std::vector<RelatedTest> IndirectTestsOf(Pack& pack, const std::string& source) {
  std::vector<RelatedTest> tests;
  for (std::string& path : TestsThroughImporters(pack.context.search(), pack.modules, source)) {
    tests.push_back({std::move(path)});
  }
  const std::vector<RankedFile>& ranked = pack.ranking.tests;
  std::ranges::stable_sort(tests, {}, [&](const RelatedTest& test) {
    return std::ranges::find(ranked, test.path, &RankedFile::path) - ranked.begin();
  });
  return tests;
}

}  // namespace

std::vector<std::string> AddTestRelations(Pack& pack, size_t sources, size_t most_each) {
  std::vector<std::string> untested;
  if (!pack.wants_tests() || pack.ranking.sources.empty()) return untested;
  TestFinder finder(pack.context.search(), pack.modules);
  auto& relations = pack.result.test_relations;
  for (size_t i = 0; i < std::min(sources, pack.ranking.sources.size()); ++i) {
    const RankedFile& source = pack.ranking.sources[i];
    if (i >= Pack::kLeastFiles && WeightOf(source) < Pack::kLeastWorth) break;
    std::vector<RelatedTest> tests = finder.TestsOf(source, {}, kMostTestsRead);
    const bool is_indirect =
        tests.empty() && (pack.params.mode == api::ContextPack::Mode::kTestImpact ||
                          pack.params.mode == api::ContextPack::Mode::kEditPrep);
    if (is_indirect) tests = IndirectTestsOf(pack, source.path());
    if (tests.empty()) untested.push_back(source.path());
    for (size_t j = 0; j < std::min(tests.size(), most_each); ++j) {
      if (relations.size() == kMostTestRelations) break;
      relations.push_back({tests[j].path, source.path(),
                           std::string(is_indirect ? "indirect_import" : NameOf(tests[j].reason)),
                           (0.5 + WeightOf(source)) * std::pow(0.7, j)});
    }
  }
  return untested;
}

void AddTestBodies(Pack& pack, size_t most_files, size_t most_each, double worth) {
  if (pack.ranking.sources.empty() || !pack.wants_tests()) return;
  std::vector<const RankedFile*> tests;
  tests.reserve(pack.ranking.tests.size());
  for (const RankedFile& test : pack.ranking.tests) tests.push_back(&test);
  std::ranges::stable_sort(tests, std::greater(), [&](const RankedFile* test) {
    const bool is_related = std::ranges::count(pack.result.test_relations, test->path(),
                                               &api::ContextPack::TestRelation::test) > 0;
    return test->odds * (is_related ? 5 : 1);
  });
  for (size_t i = 0; i < std::min(tests.size(), most_files); ++i) {
    std::vector<Passage> passages = PassagesOf(pack, *tests[i]);
    KeepTests(passages);
    AddPassages(pack, *tests[i], passages, most_each,
                worth * WeightOf(*tests[i]) / std::max(WeightOf(*tests[i]), WeightOf(*tests[0])));
  }
}

void AddTestCommand(Pack& pack) {
  std::vector<api::ContextPack::TestRelation> relations = pack.result.test_relations;
  std::ranges::stable_sort(relations, std::greater(), &api::ContextPack::TestRelation::worth);
  std::vector<std::string> tests;
  for (const api::ContextPack::TestRelation& relation : relations) {
    if (tests.size() < kMostTestsInCommand && std::ranges::count(tests, relation.test) == 0) {
      tests.push_back(relation.test);
    }
  }
  const std::string command = TestCommandFor(pack.context.search(), tests);
  if (!command.empty() && api::FitsBudget(command, pack.budget() / 5)) {
    pack.result.headline += "\nRun: " + EscapeControls(command);
  }
}

}  // namespace tandem
