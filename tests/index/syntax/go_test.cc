#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(Go, FindsTheOwnersOfGenericMethods) {
  ExpectOutline("ring.go", R"(
    package ring

    type «Ring: struct»[T any] struct{ «items: property of Ring» []T }

    func (r *Ring[T]) «Put: method of Ring»(v T) { r.items = append(r.items, v) }
    func (Ring[T]) «Kind: method of Ring»() string { return "ring" }
    func «Map: function»[A, B any](a A, f func(A) B) B { return f(a) }
    func «inAssembly: function»(x int) (low, high int)
  )");
}

TEST(Go, ReadsThePackage) {
  constexpr std::string_view kSource = "// Rings.\npackage ring // import \"a/ring\"\n";
  EXPECT_EQ(OutlineOf(Language::kGo, kSource).package.In(kSource), "ring");
}

TEST(Go, FindsEveryNameOfAGroup) {
  ExpectOutline("group.go", R"(
    package group

    import "io"

    type (
      «Width: type»  int
      «Source: interface» interface{ io.Reader }
      «Alias: type» = Width
    )

    const (
      «Low: constant» = iota
      «High: constant»
      _
    )

    var (
      «MinSize: variable», «MaxSize: variable» = 1, 9
    )
    var _ Source = nil
  )");
}

TEST(Go, FindsMembersAndLocalTypes) {
  ExpectOutline("members.go", R"(
    package members

    type «Server: struct» struct {
      sync.Mutex
      «host: property of Server», «path: property of Server» string `json:"}"`
      «limits: property of Server» struct{ «Max: property of Server.limits» int }
    }
    type «Store: interface» interface {
      «Get: method of Store»(key string) (any, error)
    }
    var «cases: variable» = []struct{ in int }{{1}, {2}}
    func «run: function»(v any) {
      const local = 1
      switch v.(type) {
      case int:
        type «pair: struct of run» struct{ «a: property of run.pair» int }
      }
    }
  )");
}

TEST(Go, KeepsWhatSurroundsAHalfTypedFunction) {
  ExpectOutlineOfBroken("typing.go", R"(
    package typing

    func (s *Shop) «Heading: method of Shop»(item string,

    func «Body: function»() {
      if ok {
        fmt.Println(

    func «Bare: function»

    func «After: function»() {}
  )");
}

TEST(Go, ListsImports) {
  EXPECT_THAT(ImportsOf("a.go", R"(
    package a
    import "fmt"
    import (
      pb "example.com/a/long/path/to/some/protos"
      _ "embed"
    )
  )"),
              ElementsAre("fmt", "example.com/a/long/path/to/some/protos as pb", "embed as _"));
}

TEST(Go, TakesACapitalToMeanPublic) {
  EXPECT_THAT(AccessOf("a.go", R"(
    package a
    type Über struct{ n int }
    func (Über) Start() {}
    func helper() {}
  )"),
              ElementsAre("exported Über", "private n", "public Start", "private helper"));
}

TEST(Go, DescribesDefinitions) {
  constexpr std::string_view kSource = R"(
    package a
    // Cut splits a range.
    //
    // It never fails.
    func (r *Range) Cut(
      low, high int,
      opts ...Option,
    ) (Range, error) {
    }
    func Unnamed(int, []byte) {}
    type Range struct{}
  )";
  const Described cut = Describe("a.go", kSource, "Cut");
  EXPECT_EQ(cut.signature, "func (r *Range) Cut(low, high int, opts ...Option) (Range, error)");
  EXPECT_EQ(cut.doc, "Cut splits a range.\n\nIt never fails.");
  EXPECT_EQ(cut.type, "(Range, error)");
  EXPECT_EQ(cut.parameters, (Parameters{{"low", "int"}, {"high", "int"}, {"opts", "...Option"}}));
  EXPECT_EQ(Describe("a.go", kSource, "Unnamed").parameters,
            (Parameters{{"", "int"}, {"", "[]byte"}}));
  EXPECT_EQ(Describe("a.go", kSource, "Range").signature, "type Range struct");
}

}  // namespace
}  // namespace tandem
