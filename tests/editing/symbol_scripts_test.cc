// Edits by symbol in the languages whose tokens come from a parse.
#include "tests/editing/symbol_edits.h"

namespace tandem::editing {
namespace {

TEST(SymbolEditsInRuby, IndentAllButAHeredocAndKeepTheComment) {
  const SourceFile door = {"door.rb", "class Door\n  # Ajar?\n  def open?\n    true\n  end\nend\n"};
  EXPECT_EQ(door.Replace("Door.open?", "def open?\n  puts <<A\nshut #{b}\nA\nend"),
            "class Door\n  # Ajar?\n  def open?\n    puts <<A\nshut #{b}\nA\n  end\nend\n");
  EXPECT_EQ(door.Replace("open?", "def open?\n    false\n  end"),
            "class Door\n  # Ajar?\n  def open?\n    false\n  end\nend\n");
}

TEST(SymbolEditsInRuby, DeleteLeavesNoGapAtAnEdgeAndNoHeredoc) {
  const SourceFile door = {"door.rb",
                           "class Door\n  A = <<~B\n    b\n  B\n\n  def c\n  end\nend\n"};
  EXPECT_EQ(door.Delete("A"), "class Door\n  def c\n  end\nend\n");
  EXPECT_EQ(door.Delete("c"), "class Door\n  A = <<~B\n    b\n  B\nend\n");
}

TEST(SymbolEditsInPhp, KeepAttributesAndReadTheTextAsCode) {
  const SourceFile fern = {
      "fern.php",
      "<?php\nclass Fern {\n    const A = 1;\n\n    #[Pure]\n    function age() {}\n}\n"};
  EXPECT_EQ(fern.Replace("Fern\\age", "public function age() {\n    return 'a\nb';\n}"),
            "<?php\nclass Fern {\n    const A = 1;\n\n    #[Pure]\n    public function age() {\n"
            "        return 'a\nb';\n    }\n}\n");
  EXPECT_THAT(fern.Replace("A", "const A = 2 // Two."), testing::HasSubstr("const A = 2; // Two."));
}

TEST(SymbolEditsInLua, FindAMethodByItsOwner) {
  const SourceFile pump = {"pump.lua", "-- Runs.\nfunction Pump:run()\nend\n\nreturn Pump\n"};
  EXPECT_EQ(pump.Delete("Pump:run"), "return Pump\n");
  EXPECT_EQ(pump.After("Pump.run", "function Pump:stop()\nend"),
            "-- Runs.\nfunction Pump:run()\nend\n\nfunction Pump:stop()\nend\n\nreturn Pump\n");
}

TEST(SymbolEditsInBash, KeepTheFirstLineAndAHeredocsEnd) {
  const SourceFile script = {"run",
                             "#!/bin/sh\nlog::info() { :; }\nif a; then\n  b() { :; }\nfi\n"};
  EXPECT_EQ(script.Delete("log::info"), "#!/bin/sh\nif a; then\n  b() { :; }\nfi\n");
  EXPECT_THAT(script.Replace("b", "b() {\n  cat <<A\n$x y\nA\n}"),
              testing::EndsWith("then\n  b() {\n    cat <<A\n$x y\nA\n  }\nfi\n"));
}

}  // namespace
}  // namespace tandem::editing
