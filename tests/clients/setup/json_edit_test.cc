#include "clients/setup/json_edit.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

namespace tandem::setup {
namespace {

using testing::HasSubstr;

const std::vector<std::string> kKeys = {"servers", "tandem"};
const Json kServer = {{"command", "a \"b\"\\"}, {"args", {"mcp"}}};

std::string Added(std::string text) {
  EXPECT_TRUE(AddMember(text, kKeys, {{"a", 1}}).ok());
  return text;
}

std::string Removed(std::string text) {
  EXPECT_TRUE(RemoveMember(text, kKeys, {}).ok());
  return text;
}

TEST(AddMember, FollowsTheLayoutAroundIt) {
  EXPECT_EQ(Added(""), "{\n  \"servers\": {\n    \"tandem\": {\n      \"a\": 1\n    }\n  }\n}\n");
  EXPECT_EQ(Added(R"({"b": 2})"), R"({"b": 2, "servers": {"tandem": {"a": 1}}})");
  EXPECT_EQ(Added("{\r\n\t\"servers\": {}\r\n}"),
            "{\r\n\t\"servers\": {\r\n\t\t\"tandem\": {\r\n\t\t\t\"a\": 1\r\n\t\t}\r\n\t}\r\n}");
  EXPECT_EQ(Added("{\"servers\": {\n \"b\": 2 // two\n}}"),
            "{\"servers\": {\n \"b\": 2, // two\n \"tandem\": {\n  \"a\": 1\n }\n}}");
  EXPECT_EQ(Added(R"({"servers": {"b": 2,}})"), R"({"servers": {"b": 2, "tandem": {"a": 1},}})");
}

TEST(RemoveMember, KeepsTheCommentsAroundIt) {
  EXPECT_EQ(Removed(R"({"servers": {"tandem": 1 /* a */, "b": 2}})"),
            R"({"servers": { /* a */ "b": 2}})");
  EXPECT_EQ(Removed("{\"servers\": {\"b\": 2, // a\n\"tandem\": 1}}"),
            "{\"servers\": {\"b\": 2 // a\n}}");
  EXPECT_EQ(Removed("{\"servers\": { // a\n\"tandem\": 1}}"), "{\"servers\": { // a\n}}");
}

TEST(FindMember, NamesTheLineOfWhatDoesNotParse) {
  for (const std::string& broken : std::vector<std::string>{
           "[]", "{", "{,}", R"({"a" 1})", R"({"a": })", R"({"a": 1 "b": 2})", R"({"a": [1 2]})",
           R"({"a": tru})", R"({"a": "b)", R"({"a": "b\)", "{a: 1}", "{} {}", "{} /* a",
           R"({"a": )" + std::string(100000, '[')}) {
    EXPECT_THAT(std::string(MessageOf(FindMember("\n" + broken, kKeys).status())),
                HasSubstr("line 2 does not parse"))
        << broken.substr(0, 20);
  }
}

// Makes a config of any layout, and beside it the same as plain JSON.
class Generator {
 public:
  struct Text {
    Text& operator+=(const Text& more) {
      loose += more.loose;
      plain += more.plain;
      return *this;
    }

    std::string loose;
    std::string plain;
  };

  explicit Generator(unsigned seed) : random_(seed), is_plain_(seed % 3 == 0) {}

  Text File() {
    Text file = Space();
    if (Below(20) == 0) return {file.loose + Pick({"", "// no line break"}), ""};
    (file += Object(0)) += Space();
    return file;
  }

  bool is_plain() const { return is_plain_; }

 private:
  size_t Below(size_t limit) { return random_() % limit; }
  std::string Pick(std::vector<std::string> choices) { return choices[Below(choices.size())]; }
  static Text Both(const std::string& text) { return {text, text}; }

  Text Space() {
    Text space;
    for (size_t n = Below(3); n > 0; --n) {
      space.loose += is_plain_ || Below(4) > 0
                         ? Pick({" ", "\t", "\n", "\r\n", "\n    ", "\n\t"})
                         : Pick({"// a, } \n", "//\r\n", "/* \" */", "/*\n{*/"});
    }
    return space;
  }

  Text List(const std::string& brackets, const std::function<Text(size_t)>& item) {
    Text list = Both(brackets.substr(0, 1));
    for (size_t i = 0, count = Below(4); i < count; ++i) {
      ((list += Space()) += item(i)) += Space();
      if (i + 1 < count) list += Both(",");
      if (i + 1 == count && !is_plain_ && Below(3) == 0) list.loose += ',';
    }
    return (list += Space()) += Both(brackets.substr(1));
  }

  Text Object(int depth) {
    const size_t servers = Below(4);
    return List("{}", [&](size_t i) {
      Text member = Both(i == servers ? Pick({R"("servers")", R"("\u0073ervers")"})
                                      : fmt::format("\"k{}\"", i));
      ((member += Space()) += Both(":")) += Space();
      return member += i == servers ? Object(depth + 1) : Value(depth + 1);
    });
  }

  Text Value(int depth) {
    if (depth < 3 && Below(4) == 0) return Object(depth);
    if (depth < 3 && Below(4) == 0) return List("[]", [&](size_t) { return Value(depth + 1); });
    return Both(Pick({"-1.5e3", "null", "true", R"("// \"}")", R"("é\\")", R"("tandem")"}));
  }

  std::mt19937 random_;
  bool is_plain_;
};

TEST(AnyLayout, GainsOnlyTheMemberAndGetsItsBytesBack) {
  for (unsigned seed = 0; seed < 20000; ++seed) {
    Generator generator(seed);
    const Generator::Text file = generator.File();
    std::string text = file.loose;
    const StatusOr<Addition> addition = AddMember(text, kKeys, kServer);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    ASSERT_TRUE(addition.ok()) << addition.status();

    Json expected = file.plain.empty() ? Json::object() : Json::parse(file.plain);
    expected["servers"]["tandem"] = kServer;
    if (generator.is_plain()) {
      ASSERT_EQ(Json::parse(text, nullptr, true, /*ignore_comments=*/true), expected);
    }
    for (const auto& [key, value] : expected.items())
      ASSERT_EQ(**FindMember(text, {&key, 1}), value);

    std::string unrecorded = text;
    ASSERT_TRUE(RemoveMember(unrecorded, kKeys, {}).ok());
    expected["servers"].erase("tandem");
    ASSERT_EQ(**FindMember(unrecorded, {kKeys.data(), 1}), expected["servers"]);

    std::string edited = text;
    const std::vector<std::string> later = {"servers", "later"};
    ASSERT_TRUE(AddMember(edited, later, 1).ok());
    ASSERT_TRUE(RemoveMember(edited, kKeys, *addition).ok());
    expected["servers"]["later"] = 1;
    ASSERT_EQ(**FindMember(edited, {kKeys.data(), 1}), expected["servers"]);

    ASSERT_TRUE(RemoveMember(text, kKeys, *addition).ok());
    ASSERT_EQ(text, file.loose);
  }
}

}  // namespace
}  // namespace tandem::setup
