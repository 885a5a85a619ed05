// Edits by symbol in Java, C#, Kotlin and Swift.
#include "tests/editing/symbol_edits.h"

namespace tandem::editing {
namespace {

TEST(SymbolEdit, KeepsAnnotationsThatTheReplacementLacks) {
  EXPECT_EQ(
      (SourceFile{"A.java", "class A {\n  /** Doc. */\n  @Override\n  void f() {}\n}\n"}.Replace(
          "f", "void f() {\n  g();\n}")),
      "class A {\n  /** Doc. */\n  @Override\n  void f() {\n    g();\n  }\n}\n");
  EXPECT_EQ((SourceFile{"A.java", "@Documented\n@interface A {}\n"}.Replace("A", "interface A {}")),
            "@Documented\ninterface A {}\n");
  EXPECT_EQ((SourceFile{"A.cs", "class A\n{\n  [Pure]\n  int F() => 1;\n}\n"}.Replace(
                "F", "int F() { return 2; }")),
            "class A\n{\n  [Pure]\n  int F() { return 2; }\n}\n");
  EXPECT_EQ((SourceFile{"A.kt", "@get:JvmName(\"size\")\nval n = 1\n"}.Replace("n", "val n = 2")),
            "@get:JvmName(\"size\")\nval n = 2\n");
  EXPECT_EQ(
      (SourceFile{"A.swift", "@objc\nfunc f() {}\n"}.Replace("f", "@inlinable func f() { g() }")),
      "@inlinable func f() { g() }\n");
}

TEST(SymbolEdit, KeepsTheSemicolonAfterAnEnumsLastConstant) {
  const SourceFile file = {"E.java", "enum E {\n  A,\n  B;\n  void f() {}\n}\n"};
  EXPECT_EQ(file.After("B", "C"), "enum E {\n  A,\n  B,\n  C;\n  void f() {}\n}\n");
  EXPECT_EQ(file.Replace("B", "C(1)"), "enum E {\n  A,\n  C(1);\n  void f() {}\n}\n");
  EXPECT_EQ(file.Delete("B"), "enum E {\n  A,\n  ;\n  void f() {}\n}\n");
}

TEST(SymbolEdit, PutsCommasBetweenConstructorPropertiesButNotBetweenCases) {
  EXPECT_EQ((SourceFile{"A.kt", "class A(\n  val a: Int\n)\n"}.After("a", "val b: Int")),
            "class A(\n  val a: Int,\n  val b: Int\n)\n");
  EXPECT_EQ((SourceFile{"E.swift", "enum E {\n  case a\n  case c\n}\n"}.After("a", "case b")),
            "enum E {\n  case a\n  case b\n  case c\n}\n");
}

TEST(SymbolEdit, FindsAMemberThroughItsNamespaceCompanionOrExtension) {
  EXPECT_EQ((SourceFile{"A.cs", "namespace N.M;\n\nclass A {}\n\nclass B {}\n"}.Delete("N.M.B")),
            "namespace N.M;\n\nclass A {}\n");
  EXPECT_EQ(
      (SourceFile{"A.kt", "class A {\n  companion object {\n    fun f() = 1\n  }\n}\n"}.Delete(
          "A.f")),
      "class A {\n  companion object {\n  }\n}\n");
  EXPECT_EQ((SourceFile{"A.swift", "extension A {\n  func f() {}\n}\n"}.Delete("A.f")),
            "extension A {\n}\n");
}

}  // namespace
}  // namespace tandem::editing
