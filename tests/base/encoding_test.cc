#include "protocol/base/encoding.h"

#include <random>

#include "tests/support/status_matchers.h"

namespace tandem {
namespace {

using namespace std::string_literals;

std::string TextOf(const std::string& bytes) { return Decode(bytes).value().text; }

TEST(Encoding, ReadsFilesAsPeopleSaveThem) {
  EXPECT_EQ(TextOf("caf\xc3\xa9\r\n"), "café\r\n");
  EXPECT_EQ(TextOf("\xef\xbb\xbfx"), "x");
  EXPECT_EQ(TextOf("caf\xe9 \x80"), "café €");
  EXPECT_EQ(TextOf("\xff\xfex\0\x3d\xd8\x80\xde"s), "x🚀");
  EXPECT_EQ(TextOf("\xfe\xff\0x\xd8\x3d\xde\x80"s), "x🚀");
  EXPECT_EQ(TextOf("i\0n\0t\0\n\0"s), "int\n");
}

TEST(Encoding, OneStrayByteDoesNotGarbleUtf8) { EXPECT_EQ(TextOf("é → \xe9"), "é → \xe9"); }

TEST(Encoding, RefusesBinaryData) {
  EXPECT_FALSE(
      Decode("\x7f"
             "ELF\2\1\1\0\0\0"s));
  EXPECT_FALSE(Decode("\1\0\2\0\3\0\4\0"s));
  EXPECT_FALSE(Decode("\xff\xfe\0\0x\0\0\0"s));
}

TEST(Encoding, NamesACharacterThatTheEncodingLacks) {
  EXPECT_THAT(Encode("a → b", {Charset::kWindows1252}), Fails(ErrorCode::kUnsupportedFormat, "→"));
}

TEST(Encoding, EveryTextEncodesBackToItsBytes) {
  const std::vector<std::string> marks = {"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
  const std::string alphabet = "a\n\r\0\x80\x81\xa0\xbf\xc3\xd8\xdc\xed\xf0\xff"s;
  std::mt19937 random(1);
  int texts = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string bytes = marks[random() % marks.size()];
    for (size_t size = random() % 12; size > 0; --size)
      bytes += alphabet[random() % alphabet.size()];
    const std::optional<DecodedText> decoded = Decode(bytes);
    if (!decoded) continue;
    ++texts;
    ASSERT_EQ(Encode(decoded->text, decoded->encoding).value_or("failed"), bytes);
  }
  EXPECT_GT(texts, 10'000);
}

}  // namespace
}  // namespace tandem
