#include "index/syntax/syntax_tree.h"
#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(Kotlin, FindsEveryKindOfType) {
  ExpectOutline("Kinds.kt", R"(
    @file:JvmMultifileClass @file:JvmName("Kinds")

    @Serializable(with = Codec::class)
    data class «Span: class»<T> @Inject constructor(
        @field:Json(name = "f") private val «from: property of Span»: Int = 0,
        var «to: property of Span»: T,
        step: Int,
    ) : Base(step) {
        «constructor: method of Span»(to: T) : this(0, to, 1) { log() }
        init { val local = 1 }
        «companion: class of Span» object { fun «empty: method of Span»() = 0 }
    }
    enum class «Tide: enum»(val «level: property of Tide»: Int) {
        «HIGH: enum_member of Tide»(2) { override val «calm: property of Tide.HIGH» = false },
        «LOW: enum_member of Tide»(0);
        open val «calm: property of Tide» = true
        companion object «Tables: class of Tide» { const val «DAYS: constant of Tide.Tables» = 28 }
    }
    sealed interface «Node: interface» { data object «Leaf: class of Node» : Node }
    fun interface «Step: interface» { fun «take: method of Step»() }
    annotation class «Checked: class»
    class «View: class»(all: Rows) : Rows by all {
        override val «size: property of View» = 0
    }
    @JvmInline value class «Id: class»(val «raw: property of Id»: Long)
    typealias «Walk: type»<T> = (T) -> Unit
  )");
}

TEST(Kotlin, GivesAnExtensionItsReceiverAsOwner) {
  ExpectOutline("Extensions.kt", R"(
    fun <T> List<T>?.«second: function of List»(): T? = this?.get(1)
    val Span.«size: constant of Span»: Int
        get() = to - from
    suspend fun (() -> Unit).«twice: function»() {}
    var «count: variable» = 0
        private set
    val «cache: constant» by lazy { mutableMapOf<Int, Int>() }
    operator fun Map.Entry<K, V>.«not: function of Map.Entry»() = false
    fun `«keeps its spaces: function»`() {}
  )");
}

TEST(Kotlin, FindsLocalFunctionsAndObjectExpressions) {
  ExpectOutline("build.gradle.kts", R"(
    val «version: constant» = "1"
    plugins { val local = 1 }
    fun «start: function»() {
        val local = fun(x: Int) = x
        fun «step: function of start»() {}
        post(object : Runnable {
            override fun «run: method of start»() {}
        })
    }
  )");
}

TEST(Kotlin, ReadsOnlyTemplatesAsCode) {
  ExpectOutline("Text.kt", R"kt(
    val «a: constant» = "} ${f("}") { it }} \" \$"
    val «b: constant» = """
        fun fake() { \ "$a""""
    /* /* fun nested() */ fun fake() */
    fun «last: function»() = '"'
  )kt");
  EXPECT_THAT(*FindNameLexically(Language::kKotlin, R"("n $n$n \$n ${n}" + `n`)", "n"),
              ElementsAre(4, 6, 14, 21));
}

TEST(Kotlin, KeepsWhatSurroundsAHalfTypedMember) {
  ExpectOutlineOfBroken("Draft.kt", R"(
    class «Draft: class» {
        fun «first: method of Draft»() {
            if (ready) { call(
        }
        val «count: property of Draft» =
        private fun «half: method of Draft»(a: Int,
        override fun «bare: method of Draft»
        var
        fun «last: method of Draft»() = "open
    }
    class «After: class»
  )");
}

TEST(Kotlin, KeepsWhatSurroundsAStrayWordOrACutType) {
  ExpectOutlineOfBroken("Draft.kt", R"(
    class «Draft: class»
      @Inject
      constructor(
        private val cut: Str
        val «name: property of Draft»: String,
      ) {
        private latein
        override fun
        fun `left open
        var «count: property of Draft» = 0
            @Synchronized set
        fun «rows: method of Draft»(): Map<String,
        fun «last: method of Draft»() {}
    }
  )");
}

TEST(Kotlin, ReadsThePackageAndImports) {
  constexpr std::string_view kSource =
      "package shop.core\n\nimport java.util.List as Rows\nimport shop.io.*\nimport a.`when`\n";
  EXPECT_EQ(OutlineOf(Language::kKotlin, kSource).package.In(kSource), "shop.core");
  EXPECT_THAT(ImportsOf("A.kt", kSource),
              ElementsAre("java.util: List as Rows", "shop.io: *", "a: when"));
}

TEST(Kotlin, DescribesAFunctionAndAProperty) {
  const Described function = Describe("A.kt", R"(
    /** Loads them. */
    @Throws(IOException::class)
    internal suspend fun <T> load(
        @Named("a: b") vararg ids: Int,
        then: (T, Int) -> Unit = { _, _ -> },
    ): List<T> = emptyList()
  )",
                                      "load");
  EXPECT_THAT(function.signature,
              testing::AllOf(testing::StartsWith("internal suspend fun <T> load(@Named"),
                             testing::EndsWith("}): List<T>")));
  EXPECT_EQ(function.doc, "Loads them.");
  EXPECT_EQ(function.type, "List<T>");
  EXPECT_EQ(function.parameters, (Parameters{{"ids", "Int"}, {"then", "(T, Int) -> Unit"}}));
  EXPECT_THAT(function.extent,
              testing::AllOf(testing::StartsWith("@Throws"), testing::EndsWith("emptyList()")));
  const Described property = Describe("A.kt", "var n: Int = 1 + 2\n  set(v) { field = v }\n", "n");
  EXPECT_EQ(property.signature, "var n: Int = 1 + 2");
  EXPECT_EQ(property.type, "Int");
  EXPECT_THAT(property.extent, testing::EndsWith("v }"));
}

TEST(Kotlin, IsPublicUnlessItSaysOtherwise) {
  EXPECT_THAT(AccessOf("A.kt", R"(
    internal class A(private val b: Int) { protected open fun c() {} }
    private fun d() {}
  )"),
              ElementsAre("exported A", "private b", "protected c", "private d"));
}

}  // namespace
}  // namespace tandem
