#include <algorithm>
#include <random>

#include "editing/merge.h"
#include "protocol/base/encoding.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

// Random files whose lines are all different, and valid sections for them.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  size_t Below(size_t bound) { return random_() % bound; }

  template <class T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  std::string Word() { return fmt::format("<é{}>", ++words_); }

  // Writes three files in random encodings, and returns sections that edit them and add a fourth.
  std::vector<Section> Populate(const Workspace& work) {
    std::vector<Section> sections = {{fmt::format("new{}/f", ++words_), "", Word()}};
    for (const char* path : {"a", "b", "src/c"}) {
      const std::string ending = OneOf({"\n", "\r\n", "\r", "mixed"});
      std::string text;
      for (int64_t line = 1, pairs = Below(6) + 1; pairs > 0; --pairs, line += 2) {
        const std::string first = Word();
        const std::string second = Word();
        for (const std::string& word : {first, second}) {
          text += word + (ending == "mixed" ? OneOf({"\n", "\r\n"}) : ending);
        }
        if (Below(3) == 0) sections.push_back({path, "", Word(), line});
        if (Below(3) == 0) continue;
        sections.push_back(
            {path, OneOf({first, second, fmt::format("{}\n{}", first, second), first + "\n"}),
             OneOf({std::string(), Word(), Word() + "\n" + second + "\n"})});
      }
      text += OneOf({"", "end"});
      const auto encoding = OneOf<Encoding>({{Charset::kUtf8},
                                             {Charset::kUtf8, true},
                                             {Charset::kUtf16Le, true},
                                             {Charset::kUtf16Be, true},
                                             {Charset::kWindows1252}});
      work.Write(path, Encode(text, encoding).value());
    }
    return sections;
  }

  void Shuffle(std::vector<Section>& sections) { std::ranges::shuffle(sections, random_); }

 private:
  std::mt19937 random_;
  int words_ = 0;
};

TEST(Property, UndoAndRedoRestoreEveryByte) {
  Workspace work;
  Generator generator(1);
  for (int round = 0; round < 40; ++round) {
    const std::vector<Section> sections = generator.Populate(work);
    const Listing before = work.Contents();
    ASSERT_OK(work.Edit(sections));
    const Listing after = work.Contents();
    ASSERT_OK(work.Undo());
    ASSERT_EQ(work.Contents(), before) << round;
    ASSERT_OK(work.Redo());
    ASSERT_EQ(work.Contents(), after) << round;
  }
}

TEST(Property, TheOrderOfSectionsDoesNotMatter) {
  const Workspace work;
  Generator generator(2);
  const auto outcome = [&](const std::vector<Section>& sections) {
    const Plan plan = PlanEdit(sections, work.reader()).value();
    std::map<std::string, Image> images;
    for (const FileChange& file : plan.changes.files) images[file.path] = file.after;
    return images;
  };
  for (int round = 0; round < 200; ++round) {
    std::vector<Section> sections = generator.Populate(work);
    const std::map<std::string, Image> expected = outcome(sections);
    generator.Shuffle(sections);
    ASSERT_EQ(outcome(sections), expected) << round;
  }
}

TEST(Property, AFailedCallChangesNothing) {
  Workspace work;
  work.Run("echo text > locked; chmod 444 locked");
  Generator generator(3);
  for (int round = 0; round < 100; ++round) {
    std::vector<Section> sections = generator.Populate(work);
    sections.push_back(generator.OneOf<Section>({{"a", "absent", "x"},
                                                 {"b", "é", "x"},
                                                 {"b", "", "x"},
                                                 {"missing", "text", "x"},
                                                 {"locked", "text", "x"},
                                                 {"src/c/under", "", "x"}}));
    generator.Shuffle(sections);
    const Listing before = work.Identities();
    ASSERT_FALSE(work.Edit(sections).ok()) << round;
    ASSERT_EQ(work.Identities(), before) << round;
  }
}

TEST(Property, AMergeKeepsBothSidesOrRefuses) {
  Generator generator(4);
  int merges = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string base;
    std::string sides[2];
    std::string both;
    for (int lines = 0; lines < 6; ++lines) {
      const std::string line = generator.Word() + "\n";
      const std::string other = generator.Word() + "\n";
      const std::string changed = generator.OneOf({line, line, other, std::string(), line + other});
      const size_t side = generator.Below(2);
      base += line;
      sides[side] += changed;
      sides[1 - side] += line;
      both += changed;
    }
    const StatusOr<std::string> merged = Merge(base, sides[0], sides[1]);
    merges += merged.ok() ? 1 : 0;
    ASSERT_EQ(merged.value_or(both), both) << round;
  }
  EXPECT_GT(merges, 1500);
}

}  // namespace
}  // namespace tandem::editing
