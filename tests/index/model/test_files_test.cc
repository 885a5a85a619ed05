#include "index/roles/test_files.h"

#include "index/impact/related_tests.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;

TEST(TestPaths, FollowEachLanguagesConventions) {
  for (const char* path : {"test_app.py",
                           "app/tests.py",
                           "conftest.py",
                           "a/ring_test.go",
                           "src/a.test.ts",
                           "src/a.spec.jsx",
                           "src/__tests__/a.js",
                           "tests/cli.rs",
                           "base/ring_unittest.cc",
                           "test-loop.c",
                           "src/test/java/a/Helper.java",
                           "RingTest.java",
                           "RingTests.swift",
                           "app/src/androidTest/Ring.kt",
                           "Shop.Tests/Cart.cs",
                           "Tests/Unit/Cart.php",
                           "lib/cart_spec.rb",
                           "spec/cart.lua",
                           "deploy.bats",
                           "runtime-tests/node/index.ts"}) {
    EXPECT_TRUE(IsTestPath(path)) << path;
  }
  for (const char* path : {"latest.py", "contest/main.go", "src/flask/testing.py", "attest.c",
                           "api_spec.go", "Manifest.java", "OpenApiSpec.java", "protests/a.rb"}) {
    EXPECT_FALSE(IsTestPath(path)) << path;
  }
}

// From the files themselves, and from the store.
class RelatedTests : public testing::TestWithParam<bool> {
 protected:
  std::vector<std::string> Of(const std::string& source,
                              const std::map<std::string, std::string>& files) {
    for (const auto& [path, text] : files) folder_.Write(path, text);
    if (GetParam()) live_.AwaitIndex();
    return live_.Ask([&](Search& search) {
      ModuleFinder modules(search);
      std::vector<std::string> found;
      for (const RelatedTest& test : TestFinder(search, modules).TestsOf(*search.Open(source))) {
        found.push_back(fmt::format("{} {}", test.path, NameOf(test.reason)));
      }
      return found;
    });
  }

  TempFolder folder_;
  LiveModel live_{folder_};
};

TEST_P(RelatedTests, ComeWithTheirReasons) {
  EXPECT_THAT(Of("shop/cart.py", {{"shop/cart.py", "def add_item(): pass\n"},
                                  {"tests/test_cart.py", "def test_it(): pass\n"},
                                  {"tests/test_order.py", "from shop import cart\n"},
                                  {"tests/test_web.py", "def test_it(app): app.add_item()\n"},
                                  {"tests/test_other.py", "# add_item, cart\n"}}),
              ElementsAre("tests/test_cart.py name_proximity", "tests/test_web.py symbol_mention",
                          "tests/test_order.py import"));
}

TEST_P(RelatedTests, GoWithTheNearestOfTwoNamesakes) {
  EXPECT_THAT(Of("disk/util.go", {{"disk/util.go", "package disk\n"},
                                  {"disk/util_test.go", "package disk\n"},
                                  {"net/util.go", "package net\n"},
                                  {"net/util_test.go", "package net\n"},
                                  {"disk/test_util.py", ""}}),
              ElementsAre("disk/util_test.go name_proximity"));
}

TEST_P(RelatedTests, IncludeThoseInsideARustFile) {
  EXPECT_THAT(Of("src/ring.rs", {{"src/ring.rs", "#[cfg(test)]\nmod tests {\n  fn a() {}\n}\n"}}),
              ElementsAre("src/ring.rs name_proximity"));
}

INSTANTIATE_TEST_SUITE_P(Stored, RelatedTests, testing::Bool());

}  // namespace
}  // namespace tandem
