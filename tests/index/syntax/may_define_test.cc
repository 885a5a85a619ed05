#include "index/syntax/may_define.h"

#include <gtest/gtest.h>

namespace tandem {
namespace {

TEST(MayDefine, PassesOverLongerWordsAndCallsInC) {
  for (const char* text :
       {"int lock_all, unlock;", "int a = lock(1);", "{\n\tlock();\n}", "\tif (!lock(a))",
        "\tif (a)\n\t\tlock(&b);", "\n\treturn lock(a);", "\tif (a)\n\t\tlock(b->c, 1);"}) {
    EXPECT_FALSE(MayDefine(Language::kC, text, "lock")) << text;
  }
}

TEST(MayDefine, KeepsWhateverCouldBeADefinition) {
  for (const char* text :
       {"lock() {}", "int a;\nlock(b);", "int a;\n  lock(b) {}", "static int\n\tlock(void);",
        "void __printf(1, 2)\n\tlock(char*);", "int // or a=\n\tlock(void);", "\t#define lock(a) a",
        "#define A =\n\tlock(a) {}", "\tvoid lock(int a /* b->c */);", "{\n\tint lock;\n}",
        "{\n\tlock();\n}\nvoid lock() {}", "int\u00a0lock;"}) {
    EXPECT_TRUE(MayDefine(Language::kC, text, "lock")) << text;
  }
  EXPECT_TRUE(MayDefine(Language::kCpp, "class lock {\n\tlock();\n};", "lock"));
  EXPECT_TRUE(MayDefine(Language::kCpp, "\tGuard lock(&mutex);", "lock"));
  EXPECT_TRUE(MayDefine(Language::kJavaScript, "function a$b() {}", "a$b"));
}

}  // namespace
}  // namespace tandem
