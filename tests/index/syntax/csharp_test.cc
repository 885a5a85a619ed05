#include "index/syntax/syntax_tree.h"
#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(CSharp, FindsEveryKindOfMember) {
  ExpectOutline("Pen.cs", R"(
    using System;
    public partial class «Pen: class»<T>(int seed) : IDisposable where T : class
    {
        public const int «Max: constant of Pen» = 9;
        int «x: property of Pen» = 1, @«class: property of Pen»;
        public «Pen: method of Pen»() : this(1) { }
        «~Pen: method of Pen»() { }
        public void «Draw: method of Pen»(int v) => Console.WriteLine(v);
        [Obsolete]
        public void «Draw: method of Pen»(string v) => Console.WriteLine(v);
        public (int, int) «Draw: method of Pen»<U>(U v) where U : new() { return (1, 2); }
        void IDisposable.«Dispose: method of Pen»() { }
        partial void «OnDry: declared method of Pen»();
        public int «Width: property of Pen» { get; private set; } = 2;
        public int[] «Tips: property of Pen» =>
        [
            1, 2
        ];
        public bool «IsDry: property of Pen» => Width == 0;
        public T «this: property of Pen»[int i] { get { return default; } }
        public event EventHandler «Dried: property of Pen», «Filled: property of Pen»;
        public event Action «Moved: property of Pen» { add { } remove { } }
        public static bool «operator >=: method of Pen»(Pen<T> a, Pen<T> b) => true;
        public static implicit «operator int: method of Pen»(Pen<T> pen) { return 0; }
    }
  )");
}

TEST(CSharp, EnclosesTheRestOfTheFileInAFileScopedNamespace) {
  constexpr std::string_view kMarked = R"(
    namespace Shop.«Till: namespace of Shop»;

    public readonly record struct «Coin: struct of Shop.Till»(long «Value: property of Shop.Till.Coin»);
    public record «Bill: class of Shop.Till»(string «Code: property of Shop.Till.Bill») : Paper;
    public delegate void «Paid: type of Shop.Till»(Bill bill);
    enum «State: enum of Shop.Till» : byte { «Open: enum_member of Shop.Till.State» = 1, [Old] «Shut: enum_member of Shop.Till.State» }
    interface «IPay: interface of Shop.Till» { int «Due: property of Shop.Till.IPay» { get; } }
  )";
  ExpectOutline("Till.cs", kMarked);
  EXPECT_EQ(Describe("A.cs", "namespace A;\nclass B {}\n", "A").extent, "namespace A;\nclass B {}");
}

TEST(CSharp, FindsNestedNamespacesLocalFunctionsAndExtensions) {
  ExpectOutline("Program.cs", R"(
    var total = Sum(1);
    if (total > 0) { Console.WriteLine(total); }
    static int «Sum: function»(int n) => n;
    namespace «A: namespace» { namespace «B: namespace of A» {
        static class «C: class of A.B» {
            static void «Run: method of A.B.C»() {
                foreach (var x in new List<int>(2) { 1 }) { int local = x; }
                List<T> «Wrap: function of A.B.C.Run»<T>(T item) { return [item]; }
            }
            extension(«Pen: impl of A.B.C» pen) { public bool «IsWet: property of A.B.C.Pen» => true; }
        }
    } }
  )");
}

TEST(CSharp, ReadsEachBranchOfAConditional) {
  ExpectOutline("Net.cs", R"(
    #region Don't name Link here
    #if OLD
    class «Link: class» : Base {
    #else
    class Link {
    #endif
    #if FAST
        void «Send: method of Link»() { }
    #else
        void «Send: method of Link»(int tries) { }
    #endif
    }
    #endregion
  )");
  const Described type =
      Describe("A.cs", "/// Doc.\n#if X\n[Serializable]\n#endif\nclass A {}", "A");
  EXPECT_EQ(type.extent, "class A {}");
  EXPECT_EQ(type.doc, "Doc.");
}

TEST(CSharp, ReadsOnlyInterpolationsAsCode) {
  ExpectOutline("Text.cs", R"cs(
    class «Text: class» {
        int «n: property of Text»;
        string «a: property of Text» = @"c:\ "" } n
            n";
        string «b: property of Text» = $"n {{ n {n,5:n} {(n > 0 ? "n}" : F(n!))} \" n";
        string «c: property of Text» = $$"""
            { n } "" {{n}}
            """;
        string «d: property of Text» = $@"{n}\", «e: property of Text» = "";
        void «Last: method of Text»() { var c = '"'; }
    }
  )cs");
  EXPECT_THAT(*FindNameLexically(Language::kCSharp, "#region n\n$\"n{n:n}\" + @n", "n"),
              ElementsAre(14, 23));
}

TEST(CSharp, KeepsWhatSurroundsAHalfTypedMember) {
  ExpectOutlineOfBroken("Draft.cs", R"(
    class «Draft: class»
    {
        void «First: method of Draft»()
        {
            if (ready) { Call(
        }
        int «Count: property of Draft» =>
        public void «Half: method of Draft»(int a,
        public string «Last: property of Draft» { get; }
    }
    class «After: class» { }
  )");
}

TEST(CSharp, ReadsUsings) {
  EXPECT_THAT(ImportsOf("A.cs", R"(
    global using System;
    using static System.Math;
    using Json = global::Shop.Text.Json;
    namespace A { using Shop.Core; }
  )"),
              ElementsAre("export System", "System.Math", "Shop.Text.Json as Json", "Shop.Core"));
}

TEST(CSharp, DescribesAMethodAndAnIndexer) {
  constexpr std::string_view kSource = R"(
    class A {
        /// <summary>
        /// Reads a <see cref="Row"/> if n < 3.
        /// </summary>
        /// <param name="at">Where.</param>
        [Pure, Route("a")]
        public async Task<Row?> Read([In] ref (int, int) at, params int[] @base) => null;
        int this[string key, int n = 1] => 0;
    })";
  const Described method = Describe("A.cs", kSource, "Read");
  EXPECT_EQ(method.signature,
            "public async Task<Row?> Read([In] ref (int, int) at, params int[] @base)");
  EXPECT_EQ(method.doc, "Reads a Row if n < 3.\nat: Where.");
  EXPECT_EQ(method.type, "Task<Row?>");
  EXPECT_EQ(method.parameters, (Parameters{{"at", "ref (int, int)"}, {"base", "params int[]"}}));
  EXPECT_THAT(method.extent, testing::StartsWith("[Pure"));
  EXPECT_EQ(Describe("A.cs", kSource, "this").parameters,
            (Parameters{{"key", "string"}, {"n", "int"}}));
}

TEST(CSharp, KnowsTheDefaultAccessOfEachPlace) {
  EXPECT_THAT(AccessOf("A.cs", R"(
    class A { int b; protected internal int c; internal int d; void I.E() {} }
    file interface F { void G(); }
  )"),
              ElementsAre("exported A", "private b", "protected c", "public d", "public E",
                          "private F", "public G"));
}

}  // namespace
}  // namespace tandem
