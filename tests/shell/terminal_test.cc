#include "shell/terminal/terminal.h"

#include <gmock/gmock.h>

#include <random>

#include "protocol/base/utf8.h"
#include "tests/support/status_matchers.h"

namespace tandem::shell {
namespace {

using testing::EndsWith;
using testing::StartsWith;

std::string Repeat(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

class TerminalTest : public testing::Test {
 protected:
  std::string Show(std::string_view bytes) {
    terminal_.Feed(bytes);
    return terminal_.Take().head;
  }

  // Whole, which takes the short cuts, and a byte at a time, which cannot.
  void ExpectShown(std::string_view bytes, std::string_view text) {
    terminal_.Clear();
    EXPECT_EQ(Show(bytes), text);
    terminal_.Clear();
    for (const char& byte : bytes) {
      terminal_.Feed({&byte, 1});
      if (bytes.size() < 200 || (&byte - bytes.data()) % 97 == 0) terminal_.Peek();
    }
    EXPECT_EQ(Show(""), text);
  }

  std::string replies_;
  Terminal terminal_{Size(), [this](std::string_view reply) { replies_ += reply; }};
};

TEST_F(TerminalTest, DropsEscapeCodesAndCollapsesRedraws) {
  ExpectShown("\033[32m1%\r50%\rdone\033[K\033[0m\r\n", "done\n");
  ExpectShown("\033]0;title\a\033]8;;file:///a\033\\link\033]8;;\033\\\033(B\033[m", "link");
  ExpectShown("wait |\b/\b-\bok", "wait ok");
  ExpectShown("a 1%\r\nb 1%\r\n\033[2Aa 100%\r\nb 100%\r\n", "a 100%\nb 100%\n");
  ExpectShown("the longest\r" + Repeat("short\r", 500) + "\nend", "shortongest\nend");
  ExpectShown("abcdef\r\033[2P\033[1@\033[3C\033[X-\033[2b", " cd---");
}

TEST_F(TerminalTest, GivesLongLinesBackExactly) {
  for (const size_t length : {159, 160, 161, 320, 6000, 60'000}) {
    SCOPED_TRACE(length);
    const std::string line(length, 'x');
    ExpectShown(line + "\r\n\r\nnext\r\n", line + "\n\nnext\n");
    ExpectShown(Repeat("\033[31m\033[Kx\033[m\033[K", length) + "\r\nnext", line + "\nnext");
  }
  std::string numbers;
  for (int i = 0; i < 20'000; ++i) numbers += std::to_string(i) + ' ';
  ExpectShown("é" + numbers + "end", "é" + numbers + "end");
  for (const char* unit : {"漢", "😀 ", "e\u0301", "a\tb", "👩‍💻", "    "}) {
    const std::string line = "x" + Repeat(unit, 500) + "x";
    ExpectShown(line + "\r\n", line + "\n");
  }
}

TEST_F(TerminalTest, KeepsTabsAndLeadingBlanksButNotTrailingOnes) {
  for (const size_t count : {1, 200}) {
    ExpectShown(Repeat("\r\nall:\ta\r\n\t\tcc  \r\n  b\t\r\n", count),
                Repeat("\nall:\ta\n\t\tcc\n  b\n", count));
  }
  ExpectShown("a" + std::string(400, ' ') + "\r\nb", "a\nb");
  ExpectShown("a\tb\r\033[3Cx", "a  x    b");
}

TEST_F(TerminalTest, LosesNothingToClear) {
  for (const char* clear : {"\033[H\033[2J\033[3J", "\033[H\033[J", "\033c"}) {
    ExpectShown(std::string("before\r\n") + clear + "after\r\n", "before\nafter\n");
  }
}

TEST_F(TerminalTest, KeepsLinesThatScrollAboveAStatusRow) {
  ExpectShown("\033[1;39r" + Repeat("line\r\n\0337\033[40;1H50%\0338", 100) + "\033[J",
              Repeat("line\n", 100));
}

TEST_F(TerminalTest, TakesOnlyWhatIsNew) {
  EXPECT_EQ(Show("Python\r\n>>> "), "Python\n>>>");
  EXPECT_EQ(Show(""), "");
  terminal_.Feed("1+1\r\n2\r\n>>> ");
  EXPECT_EQ(terminal_.Peek().head, ">>> 1+1\n2\n>>>");
  EXPECT_EQ(Show(""), ">>> 1+1\n2\n>>>");
  EXPECT_EQ(Show("\r\n" + Repeat("a\r\n", 1000)), Repeat("a\n", 1000));
  EXPECT_EQ(Show("\r\nb\r\n"), "\nb\n");
}

TEST_F(TerminalTest, ShowsAMenuAgainFromTheTopmostRowRewritten) {
  Show("intro\r\n? Pick\r\n> a\r\n  b\r\n  c");
  EXPECT_EQ(Show("\033[2A\r  a\r\n> b"), "  a\n> b\n  c");
  terminal_.Clear();
  EXPECT_EQ(Show("? Pick\r\n> a\r\n  b\033[2A\r\033[J? Pick\r\n  a\r\n> b"), "? Pick\n  a\n> b");
}

TEST_F(TerminalTest, ShowsAFullScreenProgramAsItsScreen) {
  EXPECT_EQ(Show("before\r\n\033[?1049h\033[Htop\033[3;2Hlow"), "top\n\n low");
  EXPECT_EQ(Show("\033[HT"), "Top\n\n low");
  EXPECT_TRUE(terminal_.Peek().full_screen);
  terminal_.Resize({10, 30});
  EXPECT_EQ(Show("\033[?1049lafter\r\n"), "before\nafter\n");
  EXPECT_FALSE(terminal_.Peek().full_screen);
}

TEST_F(TerminalTest, RedrawsItselfOnAnotherTerminal) {
  terminal_.Feed("one\r\n\033[?1049h\033[?1h\033[2;3Hmid\033[");
  Terminal other(Size(), [](std::string_view) {});
  other.Feed(terminal_.Redraw() + "1mdle");
  EXPECT_EQ(other.Take().head, "\n  middle");
  EXPECT_EQ(*other.Press("Up"), "\033OA");
  other.Feed("\033[?1049ltwo");
  EXPECT_EQ(other.Take().head, "one\ntwo");
}

TEST_F(TerminalTest, AnswersQueriesAtOnceAndOnlyOnce) {
  terminal_.Feed("a\r\nbc\033[");
  terminal_.Feed("6n\033[c");
  EXPECT_EQ(replies_, "\033[2;3R\033[?1;2c");
  EXPECT_EQ(Show(""), "a\nbc");
  EXPECT_EQ(replies_, "\033[2;3R\033[?1;2c");
}

TEST_F(TerminalTest, KeepsBothEndsOfAFloodAndCountsTheRest) {
  constexpr int kLines = 2'000'000;
  std::string flood;
  for (int i = 1; i <= kLines; ++i)
    flood += std::to_string(i) + (i == kLines / 2 ? "\033[?1h\r\n" : "\r\n");
  terminal_.Feed(flood + "FAILED\r\n");
  const Shown shown = terminal_.Take();
  EXPECT_THAT(shown.head, StartsWith("1\n2\n"));
  EXPECT_THAT(shown.tail, EndsWith("\n2000000\nFAILED\n"));
  EXPECT_LT(shown.head.size() + shown.tail.size(), 3U << 20);
  const uint64_t before_tail = std::ranges::count(shown.head, '\n') + shown.omitted_lines;
  EXPECT_THAT(shown.tail, StartsWith(std::to_string(before_tail + 1) + "\n"));
  EXPECT_EQ(*terminal_.Press("Down"), "\033OB");
}

TEST_F(TerminalTest, CutsAnEndlessLineBetweenCharacters) {
  for (size_t shift = 0; shift < 4; ++shift) {
    terminal_.Clear();
    terminal_.Feed(std::string(shift, 'x') + Repeat("😀", 1'000'000));
    const Shown shown = terminal_.Take();
    EXPECT_GT(shown.omitted_bytes, 0U);
    EXPECT_TRUE(IsUtf8(shown.head) && IsUtf8(shown.tail));
    EXPECT_EQ((shown.head + shown.tail).find("\ufffd"), std::string::npos);
  }
}

TEST_F(TerminalTest, OmitsNothingOfAnEndlessProgressBar) {
  terminal_.Feed("start\r\n" + Repeat("\r[###   ] 50%", 1'000'000) + "\rdone\033[K\r\n");
  const Shown shown = terminal_.Take();
  EXPECT_EQ(shown.head, "start\ndone\n");
  EXPECT_EQ(shown.omitted_bytes, 0U);
}

TEST_F(TerminalTest, GivesCleanTextForAnyBytes) {
  ExpectShown(std::string("a\xff\0\xe6\xbc!\xc2\x9b", 8), "a\ufffd\ufffd\ufffd!");
  const std::vector<std::string> parts = {
      "\033[", "\033[?", "\033",        "\033]",    ";",     "0",      "1",
      "4",     "7",      "99999999999", "1049",     "漢",    "\u0301", "\r\n",
      "\t",    "\b",     "\033[4h",     "\033[?7l", "\0337", "\0338",  std::string(170, 'x')};
  const std::string_view finals = "@ABCDEFGHJKLMPSTXZ`abdefhlnrsu";
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](size_t limit) { return static_cast<int>(random() % limit); };
    for (int round = 0; round < 10; ++round) {
      std::string bytes;
      for (int i = 0; i < 200; ++i) {
        bytes += parts[below(parts.size())];
        if (below(2) == 0) bytes += static_cast<char>(random());
        if (below(2) == 0) {
          bytes += fmt::format("\033[{};{}{}", below(1 << below(12)), below(1 << below(12)),
                               finals[below(finals.size())]);
        }
      }
      const std::string text = Show(bytes);
      ASSERT_TRUE(IsUtf8(text)) << seed;
      ASSERT_TRUE(std::ranges::none_of(text, [](unsigned char c) {
        return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
      })) << seed;
      if (below(3) == 0) terminal_.Resize({below(50), below(1 << below(9))});
      if (below(5) == 0) terminal_.Redraw();
    }
  }
}

TEST_F(TerminalTest, PressesKeys) {
  const std::pair<const char*, const char*> keys[] = {{"Down", "\033[B"},
                                                      {"arrowdown", "\033[B"},
                                                      {"RETURN", "\r"},
                                                      {"Esc", "\033"},
                                                      {"q", "q"},
                                                      {"Q", "Q"},
                                                      {"é", "é"},
                                                      {"-", "-"},
                                                      {"^", "^"},
                                                      {"C-c", "\3"},
                                                      {"Ctrl+D", "\4"},
                                                      {"^Z", "\32"},
                                                      {"M-x", "\033x"},
                                                      {"Alt+-", "\033-"},
                                                      {"Shift+Tab", "\033[Z"},
                                                      {"S-a", "A"},
                                                      {"C-S-Left", "\033[1;6D"},
                                                      {"F1", "\033OP"},
                                                      {"f12", "\033[24~"},
                                                      {"C-Delete", "\033[3;5~"},
                                                      {"Backspace", "\177"},
                                                      {"PageUp", "\033[5~"}};
  for (const auto& [key, bytes] : keys) EXPECT_EQ(terminal_.Press(key).value_or("?"), bytes) << key;
  EXPECT_THAT(CheckKey("Entr"), Fails(ErrorCode::kInvalidInput, "did you mean \"Enter\""));
  EXPECT_THAT(CheckKey("hello world"), Fails(ErrorCode::kInvalidInput, "send text as input"));
  EXPECT_THAT(CheckKey(""), Fails(ErrorCode::kInvalidInput, "no key"));
  EXPECT_THAT(CheckKey("C-1"), Fails(ErrorCode::kInvalidInput, "no code for Ctrl"));
}

}  // namespace
}  // namespace tandem::shell
