#include "index/syntax/languages/c_check.h"

#include <gmock/gmock.h>

#include <random>

#include "index/syntax/language_unit.h"

namespace tandem::syntax {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kValidC = R"(
#ifdef __cplusplus
extern "C" {
#endif
struct node { unsigned a:1, b:1; struct node *next; } __packed;
static const struct ops table[] = { [0] = { .open = f, }, };
EXPORT_SYMBOL(table);
int old(a, b) int a; char *b; { return a; }
static struct node *__find(struct node __user *list, int (*same)(int a, int b))
{
	struct node *n = container_of(list, struct node, next);
	list_for_each_entry(n, list, next)
		if (same(n->a, (int)-1)) goto out;
	do { printf("%" PRId64 "\n", a ? 1.5e-3 : sizeof(char *)); } while (n--);
	asm volatile("" ::: "memory");
#if A
	if (a) {
#else
	if (b) {
#endif
		switch (a) { case 1 ... 3: default: break; }
	}
#if 0
	it's prose (
#endif
out:
	return ({ int x = 1; n + x; });
}
#ifdef __cplusplus
}
#endif
)";

constexpr std::string_view kValidCpp = R"(
namespace a::b {
template <typename T, int N = 2>
class KIT_API Box final : public Base<T>, private Other {
  Q_OBJECT
 public:
  explicit Box(T&& t) noexcept : t_(t), u_{1} {}
  ~Box() override = default;
  auto operator=(const Box&) -> Box& = delete;
  [[nodiscard]] bool operator<(const Box& b) const { return t_ < b.t_ && N > 0; }
  using Member = int Box::*;
 private:
  std::map<int, std::vector<T>> t_ GUARDED_BY(mu_);
};
TEST(Box, Holds) {
  ASSIGN_OR_RETURN(const auto box, Make<int>(1));
  for (const auto& [k, v] : box) std::cout << k << (std::max)(v, 1);
  if (auto p = new int[2]; p) delete[] p;
  try { run([&](int x) mutable { return x; }); } catch (...) { throw; }
}
}
)";

// Each as "LINE: MESSAGE", with a "!" after what is proven.
std::vector<std::string> MistakesIn(std::string_view text, bool is_cpp) {
  const LineIndex lines(text);
  std::vector<std::string> found;
  for (const Mistake& mistake :
       c::FindMistakes(Tokenize(UnitOf(Language::kC).lexical_rules, text), is_cpp)) {
    if (mistake.is_knock_on) continue;
    found.push_back(fmt::format("{}: {}{}", lines.LineOf(mistake.range.begin) + 1, mistake.message,
                                mistake.certainty == Certainty::kProven ? "!" : ""));
  }
  return found;
}

TEST(CMistakes, AreNotFoundInValidCodeWithMacros) {
  EXPECT_THAT(MistakesIn(kValidC, /*is_cpp=*/false), IsEmpty());
  EXPECT_THAT(MistakesIn(kValidCpp, /*is_cpp=*/true), IsEmpty());
}

TEST(CMistakes, AreNamedOnceInEitherLanguage) {
  for (const auto& [body, error] : std::vector<std::pair<std::string_view, std::string>>{
           {"int a = 1\nreturn a;", R"(2: missing ";")"},
           {"g(1)\nh(2);", R"(2: missing ";")"},
           {"CHECK(a);\nCHECK(b)\nh(2);", R"(3: missing ";")"},
           {"return 1", R"(2: missing ";")"},
           {"g(a b);", R"(2: missing "," or an operator)"},
           {"g(a, , b);", R"(2: unexpected ",")"},
           {"a = ;", "2: missing an operand"},
           {"a = = 1;", R"(2: unexpected "=")"},
           {"a = b ? c;", R"(2: missing ":")"},
           {"a = @;", R"(2: unexpected "@")"},
           {"(a > 1) { g(); }", R"(2: unexpected "{")"},
           {"g(); else h();", R"(2: unexpected "else")"},
           {"for (a = 0; a < 1) g();", R"(2: wrong number of ";" in this "for")"},
           {"switch (a) { case 1\nbreak; }", R"(2: missing ":")"},
           {"struct s { int a; }\nint b;", R"(2: missing ";")"},
           {"g(1;", R"-(2: missing ")" to close this "("!)-"},
           {"g(\"a);", "2: unterminated string!"},
           {"#if A\ng();\n#elif B\ng(a b);\n#else\ng();\n#endif",
            R"(5: missing "," or an operator)"},
           {"#if A\ng();", R"(2: missing "#endif")"},
           {"#include <a.h", R"(2: expected "FILE" or <FILE>)"}}) {
    for (const bool is_cpp : {false, true})
      EXPECT_THAT(MistakesIn(fmt::format("int f() {{\n{}\n}}\n", body), is_cpp), ElementsAre(error))
          << body;
  }
}

TEST(CMistakes, AreNotProvenWhereAMacroMayCloseABracket) {
  EXPECT_THAT(MistakesIn("#define END }\nvoid f() {\n  g();\n  END\n", /*is_cpp=*/false),
              ElementsAre(R"(2: missing "}" to close this "{")"));
}

TEST(CMistakes, LieInTheTextHoweverItIsGarbled) {
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string text(round % 2 == 0 ? kValidC : kValidCpp);
    for (int cut = 0; cut < 1 + round % 9; ++cut) {
      const std::string piece = text.substr(random() % text.size(), random() % 12);
      text.replace(random() % text.size(), random() % 12, piece);
    }
    const Tokens tokens = Tokenize(UnitOf(Language::kC).lexical_rules, text);
    for (const Mistake& mistake : c::FindMistakes(tokens, round % 4 < 2))
      ASSERT_LE(mistake.range.end, text.size()) << text;
  }
}

TEST(CMistakes, AreFoundAfterAnyDepthOfNesting) {
  for (const std::string_view piece : {"(", "{", "if (a) ", "[]{", "struct a {", "try {"}) {
    std::string text = "void f() {";
    for (int i = 0; i < 50'000; ++i) text += piece;
    EXPECT_FALSE(MistakesIn(text, /*is_cpp=*/true).empty()) << piece;
  }
}

}  // namespace
}  // namespace tandem::syntax
