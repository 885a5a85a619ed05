#include "index/store/store.h"

#include <filesystem>
#include <map>
#include <random>

#include "index/store/segment_builder.h"
#include "index/store/terms.h"
#include "protocol/base/hash.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temp_folder.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class StoreTest : public testing::Test {
 protected:
  void SetUp() override { Reopen(); }

  void Reopen() {
    store_.reset();
    store_ = Store::Open(options_).value();
  }

  // One commit, as the indexer makes it.
  Status Put(const std::map<std::string, std::string>& files) {
    SegmentBuilder words;
    std::vector<ContentRecord> contents;
    for (const auto& [path, text] : files) {
      contents.push_back({StableHash(text), Language::kNone, static_cast<uint32_t>(text.size())});
      ForEachTerm(text, [&](std::string_view term) { words.Add(term); });
      words.EndDocument();
    }
    const std::vector<Block> blocks = words.Finish();
    return store_->Write([&](StoreWriter& writer) {
      writer.AddContents(contents, blocks);
      for (const auto& [path, text] : files)
        writer.PutFile({.path = path, .key = StableHash(text)});
      writer.CollectGarbage();
    });
  }

  std::vector<std::string> FilesWith(std::string_view word) {
    const std::unique_ptr<lmdb::Transaction> transaction = store_->Read();
    const StoreReader reader(*transaction);
    std::vector<std::string> paths;
    for (const ContentId content : reader.Mentioners(word)) {
      for (const std::string& path : reader.PathsOf(content)) paths.push_back(path);
    }
    EXPECT_OK(transaction->status());
    std::sort(paths.begin(), paths.end());
    return paths;
  }

  static std::string ManyWords(int count, std::string_view prefix = "word") {
    std::string text;
    for (int i = 0; i < count; ++i)
      text += fmt::format("{}{:x} ", prefix, StableHash(std::to_string(i)));
    return text;
  }

  uint64_t DataBytes() const { return lmdb::Environment::DataStamp(options_.folder).size; }

  TempFolder folder_;
  StoreOptions options_{.folder = folder_.PathOf("index")};
  std::shared_ptr<Store> store_;
};

TEST(Terms, AreAsciiWordsAndOtherCharacters) {
  std::vector<std::string> terms;
  ForEachTerm("a_b1(größe, 0x1f) “q”", [&](std::string_view term) { terms.emplace_back(term); });
  EXPECT_THAT(terms, ElementsAre("a_b1", "gr", "ö", "ß", "e", "“", "q", "”"));
}

TEST(OutlineCodec, KeepsEveryField) {
  std::mt19937 random(1);
  const auto range = [&] {
    const auto begin = static_cast<uint32_t>(random() % 5'000'000);
    return random() % 3 == 0 ? ByteRange()
                             : ByteRange{begin, static_cast<uint32_t>(begin + random() % 300)};
  };
  Outline outline;
  for (int i = 0; i < 500; ++i) {
    outline.definitions.push_back({static_cast<SymbolKind>(random() % 17),
                                   static_cast<Visibility>(random() % 3), random() % 2 == 0,
                                   random() % 2 == 0, static_cast<int32_t>(random() % (i + 1)) - 1,
                                   range(), range(), range(), range(), range(), range(), range()});
    outline.imports.push_back({range(), range(), range(), range(), random() % 2 == 0});
  }
  const std::string bytes = EncodeOutline(outline);
  EXPECT_EQ(DecodeOutline(bytes), outline);
  EXPECT_EQ(DecodeOutline(bytes.substr(0, bytes.size() - 1)), std::nullopt);
}

TEST(OutlineCodec, RefusesAKindOrVisibilityThatHasNoName) {
  for (const Definition& definition :
       {Definition{static_cast<SymbolKind>(31)},
        Definition{SymbolKind::kClass, static_cast<Visibility>(3)}}) {
    EXPECT_EQ(DecodeOutline(EncodeOutline({{definition}})), std::nullopt);
  }
}

TEST_F(StoreTest, AgreesWithAPlainSearchAcrossMergesAndCollections) {
  std::mt19937 random(2);
  std::map<std::string, std::string> files;
  for (int commit = 0; commit < 900; ++commit) {
    std::string text = fmt::format(" unique{} ", commit);
    for (int i = 0; i < 40; ++i) text += fmt::format("w{} ", random() % (1 + random() % 300));
    const std::string path = fmt::format("f{}", random() % 60);
    files[path] = text;
    ASSERT_OK(Put({{path, text}}));
  }
  for (int number = 0; number < 900; ++number) {
    const std::string word =
        number < 300 ? fmt::format("w{}", number) : fmt::format("unique{}", number);
    std::vector<std::string> expected;
    for (const auto& [path, text] : files) {
      if (text.find(' ' + word + ' ') != std::string::npos) expected.push_back(path);
    }
    ASSERT_EQ(FilesWith(word), expected) << word;
  }
}

TEST_F(StoreTest, LevelsOffUnderEndlessRewrites) {
  const auto rewrite = [&](int from, int to) {
    for (int i = from; i < to; ++i) ASSERT_OK(Put({{"a", ManyWords(100, fmt::format("v{}_", i))}}));
  };
  rewrite(0, 1000);
  const uint64_t after_a_thousand = DataBytes();
  rewrite(1000, 3000);
  EXPECT_LT(DataBytes(), after_a_thousand * 3 / 2);
}

TEST_F(StoreTest, GrowsAFullMap) {
  options_.map_bytes = 1 << 20;
  Reopen();
  ASSERT_OK(Put({{"big", ManyWords(150'000) + " last"}}));
  EXPECT_GT(DataBytes(), 2 << 20);
  EXPECT_THAT(FilesWith("last"), ElementsAre("big"));
}

TEST_F(StoreTest, TellsApartPathsTooLongForAKey) {
  const std::string folder =
      std::string(250, 'a') + '/' + std::string(250, 'b') + '/' + std::string(200, 'c');
  ASSERT_OK(Put({{folder + "/1", "one"}, {folder + "/2", "two"}, {folder + "x/3", "three"}}));
  EXPECT_THAT(FilesWith("two"), ElementsAre(folder + "/2"));
  std::vector<std::string> listed;
  StoreReader(*store_->Read()).ForEachFile(folder, [&](const FileRecord& file) {
    listed.push_back(file.path);
  });
  EXPECT_THAT(listed, testing::UnorderedElementsAre(folder + "/1", folder + "/2"));
}

TEST_F(StoreTest, SurvivesARestartWithOrWithoutItsSeal) {
  ASSERT_OK(Put({{"a", "kept"}}));
  Reopen();
  EXPECT_THAT(FilesWith("kept"), ElementsAre("a"));
  store_->Seal();
  Reopen();
  EXPECT_THAT(FilesWith("kept"), ElementsAre("a"));
}

TEST_F(StoreTest, StartsAfreshWhenItsSettingsChange) {
  ASSERT_OK(Put({{"a", "old"}}));
  options_.settings = "other";
  Reopen();
  EXPECT_THAT(FilesWith("old"), IsEmpty());
}

TEST_F(StoreTest, StartsFromASiblingThatIsInUseAndLeavesItAlone) {
  ASSERT_OK(Put({{"a", "shared"}}));
  const std::shared_ptr<Store> sibling = std::exchange(store_, nullptr);
  const std::string before = folder_.Read("index/data.mdb");
  options_ = {.folder = folder_.PathOf("second"), .siblings = [&] {
                return std::vector{folder_.PathOf("missing"), folder_.PathOf("index")};
              }};
  Reopen();
  ASSERT_OK(Put({{"b", "shared"}}));
  EXPECT_THAT(FilesWith("shared"), ElementsAre("a", "b"));
  EXPECT_EQ(folder_.Read("index/data.mdb"), before);
}

TEST_F(StoreTest, StartsEmptyBesideASiblingThatIsDamagedOrHasOtherSettings) {
  ASSERT_OK(Put({{"a", ManyWords(2000) + " shared"}}));
  const auto siblings = [&] { return std::vector{folder_.PathOf("index")}; };
  options_ = {.folder = folder_.PathOf("second"), .settings = "other", .siblings = siblings};
  Reopen();
  EXPECT_THAT(FilesWith("shared"), IsEmpty());

  folder_.Write("index/data.mdb", folder_.Read("index/data.mdb").substr(0, 3 * 4096));
  options_ = {.folder = folder_.PathOf("third"), .siblings = siblings};
  Reopen();
  EXPECT_THAT(FilesWith("shared"), IsEmpty());
}

TEST_F(StoreTest, KeepsABranchThatIsAsLargeAsTheOneInUse) {
  const auto branch = [](std::string_view name) {
    std::map<std::string, std::string> files;
    for (int i = 0; i < 1000; ++i) files[fmt::format("f{}", i)] = fmt::format("{} n{}", name, i);
    return files;
  };
  const auto is_known = [&](std::string_view text) {
    return StoreReader(*store_->Read()).FindContent(StableHash(text)) != kNoContent;
  };
  ASSERT_OK(Put(branch("first")));
  ASSERT_OK(Put(branch("second")));
  EXPECT_TRUE(is_known("first n0") && is_known("first n999"));
  ASSERT_OK(Put(branch("third")));
  EXPECT_FALSE(is_known("first n0"));
  EXPECT_TRUE(is_known("second n999"));
}

TEST_F(StoreTest, IsWholeOrEmptyAfterAnyDamage) {
  std::mt19937 random(3);
  int rebuilt = 0;
  for (int round = 0; round < 150; ++round) {
    ASSERT_OK(Put({{"a", ManyWords(2000) + " first"}, {"b", "second"}}));
    store_.reset();
    std::string bytes = folder_.Read("index/data.mdb");
    const size_t at = random() % bytes.size();
    if (round % 5 == 0) bytes.resize(at);
    for (size_t i = at; i < std::min(bytes.size(), at + 1 + random() % 2000); ++i)
      bytes[i] = static_cast<char>(random());
    folder_.Write("index/data.mdb", bytes);
    Reopen();
    const std::vector<std::string> found = FilesWith("first");
    ASSERT_EQ(found.size(), FilesWith("second").size()) << round;
    rebuilt += found.empty() ? 1 : 0;
  }
  EXPECT_GT(rebuilt, 30);
}

}  // namespace
}  // namespace tandem
