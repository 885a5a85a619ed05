#include "protocol/base/find.h"

#include <gtest/gtest.h>

#include <random>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

TEST(Find, AgreesWithTheStandardLibrary) {
  std::mt19937 random(1);
  const auto text_of = [&](size_t size, size_t letters) {
    std::string text(size, '\0');
    for (char& c : text) c = std::string_view("ab\0\xff_cdefg", 10)[random() % letters];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const size_t letters = 2 + random() % 9;
    const std::string text = text_of(random() % 400, letters);
    const std::string needle = round % 2 == 0
                                   ? text.substr(random() % (text.size() + 1), round % 90)
                                   : text_of(random() % 8, letters);
    const size_t from = round % 3 == 0 ? 0 : random() % (text.size() + 3);
    ASSERT_EQ(Find(text, needle, from), text.find(needle, from)) << round;
  }
}

TEST(Find, FindsWhatFollowsEndlessFalseStarts) {
  const std::string needle = std::string(100, 'a') + 'b' + std::string(900, 'a');
  const std::string text = std::string(100'000, 'a') + needle;
  EXPECT_EQ(Find(text, needle), 100'000);
  EXPECT_FALSE(Holds(std::string_view(text).substr(0, text.size() - 1), needle));
}

TEST(IsAmong, TakesOnlyOneWholeWord) {
  for (const char* word : {"ab", "b", "cab"}) EXPECT_TRUE(IsAmong(word, "ab cab  b")) << word;
  for (const char* word : {"a", "ca", "", "ab cab"})
    EXPECT_FALSE(IsAmong(word, "ab cab  b")) << word;
}

}  // namespace
}  // namespace tandem
