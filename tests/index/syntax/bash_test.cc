#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;

TEST(Bash, Functions) {
  ExpectOutline("deploy", R"(
    #!/bin/sh
    «build: function»() { echo "}"; }
    function «clean-up: function» { :; }
    function «log::info: function»() {
      «nested: function of log::info»() { :; }
    }
    «pkg.install: function» ()
    (
      cd /tmp
    )
    cat <<EOF
    in_heredoc() { :; }
    EOF
    if true; then «maybe: function»() { :; }; fi
  )");
}

TEST(Bash, Variables) {
  ExpectOutline("a.sh", R"(
    «count: variable»=0
    count=1
    PATH+=:/opt
    readonly «ROOT: constant»=/srv «HOME_DIR: constant»=/home
    declare -r «LIMIT: constant»=3
    declare -A «ports: variable»
    ports[web]=80
    export «LANG: variable»=C TERM
    export -f build
    DEBUG=1 make
    alias «ll: macro»='ls -l'
    «run: function»() { local a=1; b=2; }
    ( inner=1 )
  )");
}

TEST(Bash, Descriptions) {
  constexpr std::string_view kSource = R"(
    #!/bin/bash
    # Says hello.
    function greet() {
      echo hello
    }
    size=${#list[@]} # Not part of it.
  )";
  const Described greet = Describe("a.sh", kSource, "greet");
  EXPECT_EQ(greet.signature, "function greet()");
  EXPECT_EQ(greet.doc, "Says hello.");
  EXPECT_EQ(greet.extent, "function greet() {\n  echo hello\n}");
  EXPECT_EQ(Describe("a.sh", kSource, "size").signature, "size=${#list[@]}");
}

TEST(Bash, Imports) {
  EXPECT_THAT(ImportsOf("a.sh", R"(
    source lib/log.sh --quiet
    [ -f x ] && . "$HERE/env.sh"
    echo source other.sh
  )"),
              ElementsAre("lib/log.sh", "$HERE/env.sh"));
}

TEST(Bash, NamesInCode) {
  ExpectFoundInTree("a.sh", "my-func", R"sh(
    §my-func() { my-func-2 'my-func'; } # my-func
    trap §my-func EXIT
    echo "my-func $(§my-func)"
    cat <<A
    my-func $(§my-func)
    A
    cat <<'B'
    $(my-func)
    B
  )sh");
  ExpectFoundInTree("a.sh", "dir", R"(§dir=1; make-dir $§dir "${§dir}/dir" '$dir')");
}

TEST(Bash, DefinitionsAroundABreak) {
  for (const char* broken :
       {"  if true; then\n}", "  echo \"oops\n}", "  echo $(date\n}", "  ;; )\n}", "  echo"}) {
    ExpectOutlineOfBroken("a.sh", fmt::format(R"(«before: function»() {{ :; }}
«broken: function»() {{
{}
«after: function»() {{
  echo "fine"
}}
function «last: function» {{ :; }}
)",
                                              broken));
  }
}

}  // namespace
}  // namespace tandem
