#include "index/lookup/listing.h"
#include "index/query/fuzzy.h"
#include "index/query/lines.h"
#include "index/query/symbol_id.h"
#include "index/query/target.h"
#include "index/query/uses.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Every query must answer alike from the files themselves and from the store.
class Query : public testing::TestWithParam<bool> {
 protected:
  void Given(const std::map<std::string, std::string>& files) {
    for (const auto& [path, text] : files) folder_.Write(path, text);
    if (GetParam()) live_.AwaitIndex();
  }

  std::vector<std::string> Resolved(const Target& target) {
    const Resolution resolution =
        live_.Ask([&](Search& search) { return Resolve(search, target); }).value();
    std::vector<Symbol> symbols;
    symbols.reserve(resolution.candidates.size());
    for (const Candidate& candidate : resolution.candidates) symbols.push_back(candidate.symbol);
    return resolution.doubtful ? std::vector<std::string>{"doubtful"} : LiveModel::Places(symbols);
  }

  Target IdOf(std::string_view name, size_t which = 0) {
    return {live_.Ask(
        [&](Search& search) { return SymbolIdOf(FindDefinitions(search, name, "").at(which)); })};
  }

  std::vector<std::string> Fuzzy(std::string_view pattern) {
    std::vector<std::string> names;
    const auto find = [&](Search& search) {
      return FindDefinitionsFuzzily(search, pattern, "", 99, false);
    };
    for (const Symbol& symbol : live_.Ask(find).symbols) names.push_back(symbol.QualifiedName());
    return names;
  }

  std::vector<std::string> UsesOf(std::string_view name, UseFilter filter, size_t offset = 0,
                                  size_t limit = 99) {
    std::vector<std::string> places;
    for (const Use& use : live_
                              .Ask([&](Search& search) {
                                ModuleFinder modules(search);
                                return FindUses(search, modules,
                                                {.written = std::string(name), .filter = filter},
                                                offset, limit);
                              })
                              .page) {
      places.push_back(fmt::format("{}:{}", use.file.document->path(),
                                   use.file.document->lines().LineOf(use.range.begin) + 1));
    }
    return places;
  }

  TempFolder folder_;
  LiveModel live_{folder_, {.index_threads = GetParam() ? 2U : 0U}};
};

INSTANTIATE_TEST_SUITE_P(, Query, testing::Bool(),
                         [](const auto& info) { return info.param ? "Indexed" : "Unindexed"; });

TEST_P(Query, FindsPlainAndQualifiedNames) {
  Given(
      {{"zoo/pets.py", "class Cat:\n  def speak(self): ...\nclass Dog:\n  def speak(self): ...\n"},
       {"tests/a.py", "def speak(): ...\n"}});
  EXPECT_THAT(live_.Find("speak"), ElementsAre("zoo/pets.py:2", "zoo/pets.py:4", "tests/a.py:1"));
  for (const char* name : {"Dog.speak", "Dog::speak", "(*Dog).speak", "crate::pets::Dog<T>::speak",
                           "pets.Dog.speak", "zoo.pets.Dog.speak", "zoo.Dog.speak"}) {
    EXPECT_THAT(live_.Find(name), ElementsAre("zoo/pets.py:4")) << name;
  }
  EXPECT_THAT(live_.Find("Cow.speak"), IsEmpty());
  EXPECT_THAT(live_.Find("spea"), IsEmpty());
}

TEST_P(Query, FindsNamesThatAreNotPlainWords) {
  const std::string long_name(599, 'n');
  Given({{"v.cc", "struct Vec {\n~Vec() {}\nint operator[](int) {}\n};\n"},
         {"c.ts", "class C {\n#bump() {}\n}\nfunction $() {}\n"},
         {"u.py", fmt::format("def 日本(): ...\ndef {0}a(): ...\ndef {0}b(): ...\n", long_name)}});
  EXPECT_THAT(live_.Find("Vec::~Vec"), ElementsAre("v.cc:2"));
  EXPECT_THAT(live_.Find("operator[]"), ElementsAre("v.cc:3"));
  EXPECT_THAT(live_.Find("Vec::operator []"), ElementsAre("v.cc:3"));
  EXPECT_THAT(live_.Find("#bump"), ElementsAre("c.ts:2"));
  EXPECT_THAT(live_.Find("$"), ElementsAre("c.ts:4"));
  EXPECT_THAT(live_.Find("日本"), ElementsAre("u.py:1"));
  EXPECT_THAT(live_.Find(long_name + 'a'), ElementsAre("u.py:2"));
  EXPECT_THAT(live_.Find(long_name + 'b'), ElementsAre("u.py:3"));
}

TEST_P(Query, RanksFuzzyMatches) {
  Given(
      {{"a.js",
        "function topcat() {}\nfunction parseConfig() {}\nfunction pc() {}\nfunction epic() {}\n"},
       {"b.js",
        "function pcre() {}\nfunction my_pc() {}\nclass A { PC() {} }\nfunction properly_thick() "
        "{}\n"}});
  EXPECT_THAT(Fuzzy("pc"),
              ElementsAre("pc", "A.PC", "pcre", "my_pc", "topcat", "parseConfig", "epic"));
  EXPECT_THAT(Fuzzy("a.pc"), testing::Contains("A.PC"));
}

TEST_P(Query, SuggestsOnlyNamesThatStillExist) {
  Given({{"a.py", "def receiver(): ...\n"}});
  Given({{"a.py", "class Box:\n  def receive(self): ...\n"}});
  const auto near = [&](std::string_view name) {
    return live_.Ask([&](Search& s) { return NearNames(s, name, ""); });
  };
  EXPECT_THAT(near("recieve"), ElementsAre("receive"));
  EXPECT_THAT(near("Bag.receive"), ElementsAre("Box.receive"));
}

TEST_P(Query, FindsUsesInCodeOnlyAndPagesThem) {
  Given({{"a.py", "def run(): ...\nrun()\n"},
         {"b.py", "from a import run\n# run\nx = 'run'\nrunner = run\n"},
         {"c.ts", "const s = `run ${run()}`;\n"},
         {"notes.txt", "run\n"}});
  EXPECT_THAT(UsesOf("run", {.references = true}), ElementsAre("a.py:2", "b.py:4", "c.ts:1"));
  EXPECT_THAT(UsesOf("run", {.imports = true}), ElementsAre("b.py:1"));
  EXPECT_THAT(UsesOf("run", {.references = true, .imports = true}, 2, 1), ElementsAre("b.py:4"));
}

TEST_P(Query, TakesADeclarationWithItsDefinitionForOneSymbol) {
  Given(
      {{"s.h",
        "namespace n { class S {\nint top() const;\nvoid put(int v);\nvoid put(char* v);\n}; }\n"},
       {"s.cc",
        "using namespace n;\nint S::top() const {}\nvoid S::put(char *text) {}\nvoid S::put(int n) "
        "{}\n"},
       {"o.ts",
        "function parse(v: string);\nfunction parse(v: number);\nfunction parse(v: any) {}\n"}});
  EXPECT_THAT(Resolved({.name = "top"}), ElementsAre("s.cc:2"));
  EXPECT_THAT(Resolved({.name = "parse"}), ElementsAre("o.ts:3"));
  EXPECT_THAT(Resolved({.name = "put"}), ElementsAre("s.cc:3", "s.cc:4"));
  EXPECT_THAT(Resolved({.name = "put", .scope = "s.h", .line = 2}), ElementsAre("s.cc:4"));
}

TEST_P(Query, NeverJoinsADeclarationToAnotherFunction) {
  Given({{"o.cc", "void over(int);\nvoid over(const char*) {}\n"},
         {"a.c", "static int own(int v) { return v; }\n"},
         {"b.c", "static int own(int);\n"}});
  EXPECT_THAT(Resolved({.name = "over"}), ElementsAre("o.cc:2", "o.cc:1"));
  EXPECT_THAT(Resolved({.name = "own", .scope = "b.c"}), ElementsAre("b.c:1"));
}

TEST_P(Query, TakesAMemberOfSelfFromItsOwnClass) {
  Given({{"a.py",
          "class A:\n  def go(self): ...\nclass B:\n  def go(self): ...\n  def f(self): "
          "self.go()\n"}});
  EXPECT_THAT(Resolved({.name = "go", .scope = "a.py", .line = 4}), ElementsAre("a.py:4"));
}

TEST_P(Query, FindsUsesOfAnOutsideNameByHowTheyAreWritten) {
  Given({{"a.py", "os.getcwd()\nother.getcwd()\ngetcwd()\n"}});
  EXPECT_THAT(UsesOf("os.getcwd", {.references = true}), ElementsAre("a.py:1"));
}

TEST_P(Query, NarrowsATargetByWhereItIsDefinedOrUsed) {
  Given({{"a.py", "def run(): ...\nrun()\nother.run()\n"},
         {"b.py", "def run(): ...\n"},
         {"c.go", "package c\nfunc run() {}\n"}});
  EXPECT_THAT(Resolved({.name = "run"}), ElementsAre("a.py:1", "b.py:1", "c.go:2"));
  EXPECT_THAT(Resolved({.name = "run", .scope = "b.py"}), ElementsAre("b.py:1"));
  EXPECT_THAT(Resolved({.name = "run", .scope = "a.py", .line = 1}), ElementsAre("a.py:1"));
  EXPECT_THAT(Resolved({.scope = "a.py", .line = 2, .column = 7}), ElementsAre("a.py:1", "b.py:1"));
  EXPECT_THAT(Resolved({.name = "run", .scope = "b.py", .line = 7}), ElementsAre("doubtful"));
}

TEST_P(Query, FollowsAnIdWhenItsSymbolMovesOrChanges) {
  Given({{"a.py", "def f(x):\n  return 1\n"}});
  const Target id = IdOf("f");
  Given({{"a.py", "\n\ndef f(x, y):\n  return 2\n"}});
  EXPECT_THAT(Resolved(id), ElementsAre("a.py:3"));
  Given({{"a.py", ""}, {"b.py", "def f(x):\n  return 1\n"}});
  EXPECT_THAT(Resolved(id), ElementsAre("doubtful"));
  folder_.Run("rm a.py");
  EXPECT_THAT(Resolved(id), ElementsAre("b.py:1"));
  Given({{"b.py", "def f(x):\n  return 3\n"}});
  EXPECT_THAT(Resolved(id), ElementsAre("doubtful"));
}

TEST_P(Query, NeverTakesANamesakeForAnId) {
  Given({{"a.cc", "void put(int) {}\nvoid put(char) {}\n"}});
  const Target second = IdOf("put", 1);
  Given({{"a.cc", "\nvoid put(int) {}\nvoid put(char) { changed(); }\n"}});
  EXPECT_THAT(Resolved(second), ElementsAre("a.cc:3"));
  Given({{"a.cc", "\nvoid put(int) {}\n"}});
  EXPECT_THAT(Resolved(second), ElementsAre("doubtful"));
}

TEST_P(Query, ListsFoldersAndGlobs) {
  Given({{"a.c", ""}, {"src/b.h", ""}, {"src/deep/c.py", ""}, {"src2/d.c", ""}});
  const std::unique_ptr<Snapshot> snapshot = live_.Take();
  const auto paths = [](const std::vector<Entry>& entries) {
    std::string all;
    for (const Entry& entry : entries) all += entry.path + (entry.is_folder ? "/ " : " ");
    return all;
  };
  EXPECT_EQ(paths(ListFolder(*snapshot, "", false)), "a.c src/ src2/ ");
  EXPECT_EQ(paths(ListFolder(*snapshot, "src", true)), "src/b.h src/deep/ src/deep/c.py ");
  EXPECT_EQ(paths(ListMatches(*snapshot, "", "*.{c,h}")), "a.c src/b.h src2/d.c ");
  EXPECT_EQ(paths(ListMatches(*snapshot, "src", "deep/*")), "src/deep/c.py ");
}

TEST_P(Query, TakesNoFileThatHasJustGoneForAFolder) {
  Given({{"src/a.c", ""}});
  const std::unique_ptr<Snapshot> snapshot = live_.Take();
  folder_.Run("rm -r src");
  EXPECT_EQ(KindOfPath(*snapshot, "src/a.c"), PathKind::kFile);
  EXPECT_EQ(KindOfPath(*snapshot, "src"), PathKind::kFolder);
  EXPECT_EQ(KindOfPath(*live_.Take(), "src/a.c"), PathKind::kMissing);
}

TEST(Lines, AreCutAtWholeLinesOrElseAtACharacter) {
  const Document document("a", "one\r\n🚀🚀\rthree\n");
  EXPECT_THAT(LinesOf(document, {.first = 1}).lines, ElementsAre("🚀🚀", "three"));
  EXPECT_THAT(LinesOf(document, {.max_bytes = 6}).lines, ElementsAre("one"));
  EXPECT_THAT(LinesOf(document, {.first = 1, .last = 1, .offset = 4}).lines, ElementsAre("🚀"));
  const Lines cut = LinesOf(document, {.first = 1, .max_bytes = 6});
  EXPECT_THAT(cut.lines, ElementsAre("🚀"));
  EXPECT_TRUE(cut.ends_mid_line);
  EXPECT_EQ(cut.total, 3);
}

TEST(Lines, AreStreamedFromAFileTooLargeToHold) {
  const TempFolder folder;
  folder.Run("seq 9000000 > big.txt; truncate -s 513M huge.txt");
  LiveModel live(folder);
  const Lines lines =
      ReadLines(*live.Take(), "big.txt", {.first = 8'999'998}, Cancellation()).value();
  EXPECT_THAT(lines.lines, ElementsAre("8999999", "9000000"));
  EXPECT_THAT(ReadLines(*live.Take(), "huge.txt", {}, Cancellation()),
              Fails(ErrorCode::kLimitExceeded, "512 MiB"));
}

}  // namespace
}  // namespace tandem
