#include "index/syntax/syntax_tree.h"
#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(Java, KeepsEveryOverload) {
  ExpectOutline("Shelf.java", R"(
    public class «Shelf: class» {
        public «Shelf: method of Shelf»() {}
        public «Shelf: method of Shelf»(int width) { this(); }
        Book «take: method of Shelf»(int slot) { return take(String.valueOf(slot)); }
        @Deprecated
        @SuppressWarnings({"unused", "}"})
        Book «take: method of Shelf»(String title) throws Missing { return null; }
        native <T extends Book & Comparable<T>> T[] «sorted: method of Shelf»(T... books);
    }
  )");
}

TEST(Java, FindsEveryKindOfType) {
  ExpectOutline("Kinds.java", R"(
    record «Span: class»<T>(int «from: property of Span», @Valid T... «rest: property of Span») {
        «Span: method of Span» { assert from >= 0; }
        int «length: method of Span»() { return rest.length; }
    }
    enum «Tide: enum» {
        «HIGH: enum_member of Tide»(2) { int «extra: property of Tide.HIGH»; },
        @Deprecated
        «LOW: enum_member of Tide»;
        «Tide: method of Tide»(int level) {}
        boolean «rising: method of Tide»() { return this == LOW; }
    }
    @interface «Checked: interface» {
        String[] «by: method of Checked»() default {"a"};
    }
    sealed interface «Node: interface» permits Leaf {
        int «LIMIT: constant of Node» = 9;
        default void «walk: method of Node»() {}
        class «Empty: class of Node» {}
    }
    non-sealed class «Leaf: class» implements Node {
        static final int «A: constant of Leaf» = 1, «B: constant of Leaf»[] = {2};
        private Map<String, Leaf> «kin: property of Leaf» = new HashMap<String, Leaf>();
        static { int local = Leaf.class.hashCode(); }
    }
  )");
  ExpectOutline("module-info.java", "open module shop.«core: namespace of shop» { requires a.b; }");
  ExpectOutline("Main.java", "int «runs: variable» = 0;\nvoid «main: function»() { int local; }");
}

TEST(Java, FindsLocalAndAnonymousTypes) {
  ExpectOutline("Pump.java", R"(
    class «Pump: class» {
        Runnable «idle: property of Pump» = new Runnable() {
            public void «run: method of Pump.idle»() {}
        };
        void «start: method of Pump»(Record record) {
            int local = 1;
            record «Step: class of Pump.start»(int «size: property of Pump.start.Step») {}
            if (local > 0) {
                pool.submit(() -> new java.util.ArrayList<int[]>(4) {
                    int «seen: property of Pump.start»;
                });
            }
        }
    }
  )");
}

TEST(Java, ReadsNoCodeInStrings) {
  ExpectOutline("Text.java", R"java(
    class «Text: class» {
        String «block: property of Text» = """
            } class Fake { \""" void block() {}
            """;
        char «quote: property of Text» = '"', «brace: property of Text» = '}';
        void «last: method of Text»() { String s = "} last"; }
    }
  )java");
}

TEST(Java, KeepsWhatSurroundsAHalfTypedMember) {
  ExpectOutlineOfBroken("Draft.java", R"(
    class «Draft: class» {
        void «first: method of Draft»() { if (ready) { call( }
        int «count: property of Draft» =
        public void «half: method of Draft»(int a,
        @Override
        public String «last: method of Draft»() { return "open; }
    }
    class «After: class» {}
  )");
}

TEST(Java, ReadsThePackageAndImports) {
  constexpr std::string_view kSource =
      "package shop.core;\nimport java.util.List;\nimport shop.io.*;\n"
      "import static java.lang.Math.max;\nimport static org.junit.Assert.*;";
  EXPECT_EQ(OutlineOf(Language::kJava, kSource).package.In(kSource), "shop.core");
  EXPECT_THAT(
      ImportsOf("A.java", kSource),
      ElementsAre("java.util: List", "shop.io: *", "java.lang.Math: max", "org.junit.Assert: *"));
}

TEST(Java, DescribesAMethod) {
  const Described method = Describe("A.java", R"(
    class A {
        /**
         * Sorts them.
         */
        @Timed(unit = MS)
        public static <T> List<T> sort(
                final @Named("a, b") Map<K, V> byKey, int[] sizes, int old[], T... rest)
                throws IOException {}
    })",
                                    "sort");
  EXPECT_THAT(method.signature,
              testing::AllOf(testing::StartsWith("public static <T> List<T> sort(final"),
                             testing::EndsWith("rest) throws IOException")));
  EXPECT_EQ(method.doc, "Sorts them.");
  EXPECT_EQ(method.type, "List<T>");
  EXPECT_EQ(
      method.parameters,
      (Parameters{{"byKey", "Map<K, V>"}, {"sizes", "int[]"}, {"old", "int[]"}, {"rest", "T..."}}));
  EXPECT_THAT(method.extent, testing::StartsWith("@Timed"));
  EXPECT_EQ(Describe("A.java", "class A { static int n = 2 + 3; }", "n").signature,
            "static int n = 2 + 3");
}

TEST(Java, ListsSyntaxErrorsUnlessTheGrammarMayBeAtFault) {
  constexpr std::string_view kBroken = "class A { boolean f() { return a instanceof B b } }";
  EXPECT_EQ(WhySyntaxErrorsAreDoubted(Language::kJava, kBroken), std::nullopt);
  EXPECT_THAT(SyntaxTree::Parse(Language::kJava, kBroken, Cancellation()).value()->Errors(kBroken),
              ElementsAre(testing::Field(&SyntaxError::message, R"(missing ";")")));
  for (const char* valid :
       {"import module java.base;", "class A { A(int x) { check(x); super(); } }",
        "class A { void f(String @Nullable ... all) {} }", R"(class A { int \u0061; })",
        "@interface A { record B() {} }", "class A { boolean b = a instanceof B.C(int x); }",
        "class A {{ switch (a) { case B(final int x) -> {} } }}",
        "class A {{ switch (a) { case final B b -> {} } }}",
        "class A {{ switch (a) { case B _, C _ -> {} } }}"}) {
    EXPECT_NE(WhySyntaxErrorsAreDoubted(Language::kJava, valid), std::nullopt) << valid;
  }
}

TEST(Java, CountsPackageAccessAsProtected) {
  EXPECT_THAT(AccessOf("A.java", R"(
    public class A { private int b; int c; protected int d; public class E {} }
    interface F { void g(); private void h() {} }
  )"),
              ElementsAre("exported A", "private b", "protected c", "protected d", "public E",
                          "protected F", "public g", "private h"));
}

}  // namespace
}  // namespace tandem
