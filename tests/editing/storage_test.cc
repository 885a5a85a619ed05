#include <filesystem>
#include <fstream>
#include <random>

#include "editing/journal/database.h"
#include "editing/journal/format.h"
#include "editing/journal/images.h"
#include "index/store/pages.h"
#include "protocol/base/bytes.h"
#include "protocol/base/hash.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using namespace std::string_view_literals;

// As a workspace sees it.
constexpr const char* kDataFile = "../home/journal/data.mdb";

void Tamper(Workspace& work, const std::function<void(lmdb::Transaction&)>& change) {
  work.Close();
  ASSERT_OK(Database::Open(work.options.folder).value()->Write([&](lmdb::Transaction& all) {
    change(all);
    return OkStatus();
  }));
}

// Written by version 1, with a field at each level that it does not know. Never to be changed.
// clang-format off
constexpr std::string_view kStoredRecord =
    "\x01\x02\xe8\x07" "\x02\x03" "Ann" "\x03\x01" "c" "\x04\x03" "why" "\x05\x01\x00"
    "\x06\x03\x02\x03\x04" "\x63\x02" "??"
    "\x08\x23" "\x01\x01" "f" "\x02\x01\x01" "\x03\x01\x07" "\x04\x01\x08" "\x05\x01" "g"
    "\x06\x02\x05\x06" "\x07\x04\xed\x03\x0a\x0b" "\x08\x01" "t" "\x09\x01\x01" "\x63\x02" "??"
    "\x09\x01" "d" "\x0a\x01" "s" "\x05\x01\x01" "\x07\x01\x09"sv;
// clang-format on

TEST(Format, ReadsVersionOne) {
  const Record stored = DecodeRecord(5, kStoredRecord).value();
  for (const Record& record : {stored, DecodeRecord(5, EncodeRecord(stored)).value()}) {
    using testing::ElementsAre;
    using testing::FieldsAre;
    const auto file =
        FieldsAre("f", Target::kBuffer, 7, 8, "g", FieldsAre(5, 6),
                  testing::Optional(FieldsAre(0755, 10, 11)), "t", true, std::nullopt);
    EXPECT_THAT(record, FieldsAre(5, 1000, FieldsAre("Ann", "c", "why"), State::kCommitted,
                                  FieldsAre(Kind::kRedo, 3, 4), 9, ElementsAre(file),
                                  ElementsAre("d"), ElementsAre("s")));
  }
  EXPECT_FALSE(DecodeRecord(5, kStoredRecord.substr(0, 40)));
}

TEST(Images, AreNotConfusedWhenTheirHashesCollide) {
  Workspace work;
  Tamper(work, [](lmdb::Transaction& all) {
    all.Put(kBlobs, FixedKey(StableHash("text")), "other bytes with the same hash");
    const ImageId id = RetainImage(all, "text");
    EXPECT_EQ(RetainImage(all, "text"), id);
    ReleaseImage(all, id);
    EXPECT_EQ(LoadImage(all, id), "text");
    ReleaseImage(all, id);
    EXPECT_EQ(all.Count(kBlobs), 1);
    EXPECT_EQ(GetNumber(all, kMeta, kBytesKey), 0);
  });
}

TEST(Images, AMissingOneIsAnErrorNotAMissingFile) {
  Workspace work;
  work.Write("f", "old");
  ASSERT_OK(work.Edit({{"f", "old", "new"}}));
  const ImageId before = *work.journal().Find(1)->files[0].before;
  Tamper(work, [&](lmdb::Transaction& all) { all.Delete(kBlobs, FixedKey(before)); });
  EXPECT_THAT(work.Undo(), Fails(kJournalUnavailable, "lost its copy of f"));
  EXPECT_EQ(work.Read("f"), "new");
}

TEST(Database, RefusesANewerVersion) {
  Workspace work;
  Tamper(work, [](lmdb::Transaction& all) { PutNumber(all, kMeta, kVersionKey, 2); });
  const std::string stored = work.Read(kDataFile);
  EXPECT_THAT(work.Reopen(), Fails(kJournalUnavailable, "format 2, from a newer tandem"));
  EXPECT_TRUE(work.Read(kDataFile) == stored);
}

TEST(Database, HasOneUserAtATime) {
  Workspace work;
  ASSERT_OK(work.Reopen());
  EXPECT_THAT(Journal::Open(work.options), Fails(kJournalUnavailable, "in use"));
  EXPECT_OK(work.Edit({{"f", "", "x"}}));
}

TEST(Database, RefusesAndKeepsAFileThatIsCutOrOverwritten) {
  Workspace work;
  ASSERT_OK(work.Edit({{"f", "", RandomText(200'000, 1)}}));
  work.Close();
  const std::string sound = work.Read(kDataFile);
  for (const std::string& damaged :
       {std::string(), sound.substr(0, 100), sound.substr(0, 8192), sound.substr(0, 100'000),
        RandomText(sound.size(), 2), std::string(sound.size(), '\0'),
        sound.substr(0, 8192) + RandomText(sound.size() - 8192, 3)}) {
    work.Write(kDataFile, damaged);
    EXPECT_THAT(work.Reopen(), Fails(kJournalUnavailable, "move it aside"));
    EXPECT_TRUE(work.Read(kDataFile) == damaged);
  }
  work.Write(kDataFile, sound);
  EXPECT_OK(work.Undo());
}

TEST(Database, WithRandomDamageEitherRefusesOrWorks) {
  Workspace work;
  for (unsigned i = 0; i < 8; ++i) {
    ASSERT_OK(work.Commit({{work.ChangeTo("f", RandomText(i * 1000, i))}}));
  }
  work.Close();
  const std::string sound = work.Read(kDataFile);
  // So that the commit below frees the pages of every image.
  work.options.max_bytes = 0;
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = sound;
    // Half of the damage goes to the start of a page, where most of LMDB's own structures are.
    const size_t page = random() % (sound.size() / 4096);
    const size_t at = page * 4096 + random() % (round % 2 == 0 ? 160 : 4080);
    for (size_t i = round % 3 == 0 ? 16 : 1; i > 0; --i) damaged[at + i - 1] ^= 1 << random() % 8;
    work.Write(kDataFile, damaged);
    Status status = work.Reopen();
    if (status.ok()) status = work.Commit({{work.ChangeTo("f", RandomText(9000, round))}}).status();
    work.Close();
    if (status.ok()) continue;
    ++refused;
    EXPECT_THAT(status, Fails(kJournalUnavailable, "damaged")) << round;
  }
  EXPECT_GT(refused, 10);
}

TEST(Database, IsNeverCalledDamagedAfterOrdinaryUse) {
  Workspace work;
  std::mt19937 random(5);
  for (int round = 0; round < 25; ++round) {
    Tamper(work, [&](lmdb::Transaction& all) {
      const unsigned delete_percent = random() % 100;
      for (int i = 0; i < 2000; ++i) {
        const unsigned number = random() % 1500;
        const std::string key = std::to_string(number) + std::string(number % 200, 'k');
        all.Put(kBlobs, key, std::string(random() % (i % 50 == 0 ? 40'000 : 300), 'v'));
        if (random() % 100 < delete_percent) all.Delete(kBlobs, key);
      }
    });
    const std::string data = work.PathOf(kDataFile);
    ASSERT_EQ(lmdb::CheckPages(OpenRegularFile(data).value()).value().size(), 5) << round;
  }
}

TEST(Database, NoticesBeingCutWhileOpen) {
  Workspace work;
  ASSERT_OK(work.Edit({{"f", "", "x"}}));
  std::filesystem::resize_file(work.PathOf(kDataFile), 0);
  EXPECT_THAT(work.journal().History({}), Fails(kJournalUnavailable, "another program"));
  EXPECT_THAT(work.Edit({{"f", "x", "y"}}), Fails(kJournalUnavailable, "another program"));
  EXPECT_THAT(work.Reopen(), Fails(kJournalUnavailable, "damaged"));
}

TEST(Database, ReadsALargeFileThroughOnlyIfItWasNotLeftAsItIs) {
  Workspace work;
  Tamper(work, [](lmdb::Transaction& all) { all.Put(kBlobs, "large", std::string(9 << 20, 'x')); });
  const auto verifies = [&] { return Database::Open(work.options.folder).value()->verified(); };
  EXPECT_FALSE(verifies());
  work.Write("../home/journal/seal", "");  // As a crash leaves it.
  EXPECT_TRUE(verifies());
  EXPECT_FALSE(verifies());
  std::fstream(work.PathOf(kDataFile), std::ios::in | std::ios::out).seekp(5 << 20) << "damage";
  EXPECT_THAT(work.Reopen(), Fails(kJournalUnavailable, "damaged"));
}

}  // namespace
}  // namespace tandem::editing
