// The samples are the real tools' output, with their folders renamed and some lines left out.
#include "shell/failures/failures.h"

#include <fmt/core.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tandem::shell {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> Found(std::string_view output) {
  std::vector<std::string> found;
  for (const Failure& failure : FailuresIn(output)) {
    std::string text = failure.source + (failure.severity == Severity::kError ? "" : " warning");
    for (const Spot& spot : failure.spots) {
      text += fmt::format(" {}:{}", spot.path, spot.line);
      if (spot.column > 0) text += fmt::format(":{}", spot.column);
    }
    const std::string hint = failure.folder + failure.package + failure.test;
    found.push_back(fmt::format("{}{} {}", text, hint.empty() ? "" : fmt::format(" ({})", hint),
                                failure.message));
  }
  return found;
}

TEST(Failures, OfGccAndTheLinker) {
  constexpr std::string_view kOutput = R"(a.c: In function ‘f’:
a.c:2:40: error: ‘nope’ undeclared (first use in this function)
    2 |         int u; char *s = "é😀"; return nope;
      |                                        ^~~~
a.c:2:40: note: each undeclared identifier is reported only once for each function it appears in
a.c:2:13: warning: unused variable ‘u’ [-Wunused-variable]
i.c:1:10: fatal error: no.h: No such file or directory
/usr/bin/ld: /tmp/ccaXSDCo.o: in function `main':
/p/l.c:2: undefined reference to `g'
/usr/bin/ld: /p/l.c:3: undefined reference to `h'
collect2: error: ld returned 1 exit status)";
  EXPECT_THAT(Found(kOutput),
              ElementsAre("cc a.c:2:40 ‘nope’ undeclared (first use in this function)",
                          "cc warning a.c:2:13 unused variable ‘u’ [-Wunused-variable]",
                          "cc i.c:1:10 no.h: No such file or directory",
                          "cc /p/l.c:2 undefined reference to `g'",
                          "cc /p/l.c:3 undefined reference to `h'"));
  EXPECT_EQ(FailuresIn(kOutput).at(0).counting, Counting::kCells);
}

TEST(Failures, OfClangCountBytes) {
  constexpr std::string_view kOutput = R"(a.c:2:36: error: use of undeclared identifier 'nope'
        int u; char *s = "é😀"; return nope;
                                      ^
1 error generated.
)";
  EXPECT_THAT(Found(kOutput), ElementsAre("cc a.c:2:36 use of undeclared identifier 'nope'"));
  EXPECT_EQ(FailuresIn(kOutput).at(0).counting, Counting::kBytes);
}

TEST(Failures, FollowMakeAndNinja) {
  EXPECT_THAT(
      Found(R"(make[1]: Entering directory '/p/lib'
a.c:1:1: error: x
make[1]: *** [Makefile:2: all] Error 1
make[1]: Leaving directory '/p/lib'
a.c:1:1: error: x
a.c:1:1: error: x
ninja: Entering directory `build'
../my code/a.c:1:1: error: x
)"),
      ElementsAre("cc a.c:1:1 (/p/lib) x", "cc a.c:1:1 x", "cc ../my code/a.c:1:1 (build) x"));
}

TEST(Failures, OfTscInBothForms) {
  for (const std::string head : {"a.ts(2,9): ", "a.ts:2:9 - "}) {
    EXPECT_THAT(Found(head + R"(error TS2322: Type 'A' is not assignable to type 'B'.
  Types of property 'x' are incompatible.

2   const b: B = a;
          ~

Found 1 error in a.ts:2
)"),
                ElementsAre("tsc a.ts:2:9 TS2322: Type 'A' is not assignable to type 'B'. Types of "
                            "property 'x' are incompatible."));
  }
}

TEST(Failures, OfGoBuildAndVet) {
  EXPECT_THAT(Found("# example.com/m/bad\nbad/b.go:3:9: undefined: nope\n"
                    "# example.com/m/bad\nvet: ./c.go:3:9: undefined: nope\n"),
              ElementsAre("go bad/b.go:3:9 undefined: nope", "go ./c.go:3:9 undefined: nope"));
}

TEST(Failures, OfGoTestAndItsPanics) {
  EXPECT_THAT(Found(R"(--- FAIL: TestA (0.00s)
    --- FAIL: TestA/s (0.00s)
        c_test.go:5: got 1
            want 2
--- FAIL: TestP (0.00s)
panic: runtime error: index out of range [3] with length 0 [recovered, repanicked]

goroutine 21 [running]:
panic({0x574440?, 0x1818cdd5c090?})
        /go/src/runtime/panic.go:860 +0x13a
example.com/m/calc.At(...)
        /p/calc/c.go:3
FAIL    example.com/m/calc      0.006s
)"),
              ElementsAre("go c_test.go:5 (example.com/m/calc) got 1 want 2",
                          "go /go/src/runtime/panic.go:860 /p/calc/c.go:3 panic: runtime error: "
                          "index out of range [3] with length 0"));
}

TEST(Failures, LeaveOutWhatAPassingGoTestLogged) {
  EXPECT_THAT(Found(R"(=== RUN   TestOk
    c_test.go:3: fine
--- PASS: TestOk (0.00s)
=== RUN   TestA
=== RUN   TestA/s
    c_test.go:5: got 1
--- FAIL: TestA (0.00s)
    --- FAIL: TestA/s (0.00s)
FAIL
)"
                    "FAIL\texample.com/m/calc\t0.001s\n"),
              ElementsAre("go c_test.go:5 (example.com/m/calc) got 1"));
}

TEST(Failures, OfCargo) {
  EXPECT_THAT(
      Found(R"(error[E0308]: mismatched types
 --> src/lib.rs:3:7
  |
3 |     g("a");
  |     - ^^^ expected `i32`, found `&str`
  |
note: function defined here
 --> src/lib.rs:1:4

warning: unused variable: `a`
 --> src/lib.rs:1:6
  |
1 | fn g(a: i32) {}
  |      ^ help: if this is intentional, prefix it with an underscore: `_a`

error: could not compile `rs` (lib) due to 1 previous error; 1 warning emitted
src/short.rs:3:7: error[E0308]: mismatched types: expected `i32`, found `&str`

thread 't' (16906) panicked at src/lib.rs:7:5:
assertion `left == right` failed
  left: 2
 right: 3
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
)"),
      ElementsAre("rustc src/lib.rs:3:7 E0308: mismatched types: expected `i32`, found `&str`",
                  "rustc warning src/lib.rs:1:6 unused variable: `a`",
                  "rustc src/short.rs:3:7 E0308: mismatched types: expected `i32`, found `&str`",
                  "rustc src/lib.rs:7:5 assertion `left == right` failed left: 2 right: 3"));
}

std::string Pytest(std::string_view report) {
  return fmt::format(R"(=========== FAILURES ===========
{}
=========== short test summary info ===========
FAILED test_a.py::TestB::test_b[1] - ZeroDivisionError: division by zero
1 failed in 0.02s
)",
                     report);
}

TEST(Failures, OfPytestInEachStyle) {
  for (const char* report : {R"(_________ TestB.test_b _________

    def test_b(self):
>       div(1, 0)

test_a.py:8:
_ _ _ _ _ _ _ _ _ _ _ _

    def div(a, b):
>       return a / b
E       ZeroDivisionError: division by zero

calc.py:2: ZeroDivisionError
--------- Captured stdout call ---------
other.py:9: printed)",
                             R"(_________ TestB.test_b _________
test_a.py:8: in test_b
    div(1, 0)
calc.py:2: in div
    return a / b
E   ZeroDivisionError: division by zero)",
                             R"(_________ TestB.test_b _________
Traceback (most recent call last):
  File "test_a.py", line 8, in test_b
    div(1, 0)
  File "calc.py", line 2, in div
    return a / b
ZeroDivisionError: division by zero)"}) {
    EXPECT_THAT(Found(Pytest(report)),
                ElementsAre("pytest calc.py:2 test_a.py:8 ZeroDivisionError: division by zero"));
  }
  EXPECT_THAT(Found(Pytest("/p/test_a.py:4: assert 2.0 == 3")),
              ElementsAre("pytest /p/test_a.py:4 assert 2.0 == 3"));
  EXPECT_THAT(Found(Pytest("")),
              ElementsAre("pytest test_a.py:0 (TestB.test_b) ZeroDivisionError: division by zero"));
}

TEST(Failures, OfPytestCollecting) {
  EXPECT_THAT(Found(R"(=========== ERRORS ===========
_______ ERROR collecting x/test_b.py _______
x/test_b.py:1: in <module>
    import nope
E   ModuleNotFoundError: No module named 'nope'
_______ ERROR collecting x/test_c.py _______
/usr/lib/python3.11/ast.py:50: in parse
    return compile(source, filename, mode, flags,
E     File "/p/x/test_c.py", line 1
E       def f(:
E             ^
E   SyntaxError: invalid syntax
=========== short test summary info ===========
ERROR x/test_b.py
)"),
              ElementsAre("pytest x/test_b.py:1 ModuleNotFoundError: No module named 'nope'",
                          "pytest /p/x/test_c.py:1 /usr/lib/python3.11/ast.py:50 SyntaxError: "
                          "invalid syntax"));
}

TEST(Failures, OfPythonAndNode) {
  EXPECT_THAT(Found(R"(Traceback (most recent call last):
  File "/p/calc.py", line 2, in div
    return a / b
           ~~^~~
ZeroDivisionError: division by zero

TypeError: no
    at f (/p/a.js:2:9)
    at Object.<anonymous> (/p/a.js:4:1)
    at node:internal/main/run_main_module:28:49
)"),
              ElementsAre("python /p/calc.py:2 ZeroDivisionError: division by zero",
                          "node /p/a.js:2:9 /p/a.js:4:1 TypeError: no"));
}

TEST(Failures, AreNotSeenInOrdinaryOutput) {
  EXPECT_THAT(Found(R"(a.c:12:  puts("error: x");
a.c:12: * error: a comment
a.go:7: // a comment
a.go:7:3:  return nil
a.py:3: x = 1
notes.txt:3: error: quoted
12:30:45: error: disk full
2024-01-02 12:30:45.123: error: disk full
main.go:23: listening
    c_test.go:3: logged
http://example.com:80: error: refused
FAILED a.py::b
error: no such file
a.c:99999999999999999999:1: error: x
a.c:1:
a.c:1
:
)"),
              IsEmpty());
}

TEST(Failures, KeepAnErrorAfterAFloodOfWarnings) {
  std::string output;
  for (int line = 1; line <= 3000; ++line) output += fmt::format("a.c:{}:1: warning: w\n", line);
  const std::vector<std::string> found = Found(output + "b.c:1:1: error: e\n");
  EXPECT_EQ(found.size(), 1001);
  EXPECT_EQ(found.back(), "cc b.c:1:1 e");
}

}  // namespace
}  // namespace tandem::shell
