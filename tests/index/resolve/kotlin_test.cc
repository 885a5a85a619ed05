#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(KotlinReferences, FollowLambdasAndScopeFunctions) {
  ExpectReferences(R"(
    //- pets.kt
    package pets
    class Cat {
      fun ^speak(times: Int = 1): Boolean = true
    }
    class Dog {
      fun speak() {}
      fun chase(cat: Cat?, cats: List<Cat>, thing: lib.Thing) {
        speak()
        cat?.let { it.[[speak]](times = 2) }
        Cat().apply { [[speak]]() }.[[speak]]()
        with(cat!!) { this.[[speak]](); this@Dog.speak() }
        cats.filter { !it.[[speak]]() }.forEach { each -> each.[[speak]]() }
        groom(2) { [[speak]]() }
        thing.get().apply { [?speak?]() }
        val speak = cats.map(Cat::[[speak]])
        val (first, second) = Pair(cat, this)
        first.[[speak]]()
        second.speak()
        println("${lazyCat.[[speak]]()} $speak")
      }
    }
    val lazyCat by lazy { Cat() }
    fun groom(times: Int, gently: Boolean = true, action: Cat.() -> Unit) {}
  )");
}

TEST(KotlinReferences, FollowSmartCasts) {
  ExpectReferences(R"(
    //- pets.kt
    sealed class Pet
    class Cat(val ^name: String) : Pet()
    class Dog(val name: String) : Pet()
    fun Pet.title() = when (this) {
      is Cat -> [[name]]
      is Dog -> name
    }
    fun show(pet: Pet, any: Any) {
      if (pet is Dog) println(pet.name)
      println(any is Cat && any.[[name]] == "")
      if (pet !is Cat) return
      println(pet.[[name]])
      Cat([[name]] = "Tom")
      Dog(name = "Rex")
    }
  )");
}

TEST(KotlinReferences, ResolveExtensionsByReceiverAndImport) {
  ExpectReferences(R"(
    //- a/ext.kt
    package a
    open class Cat
    class Kitten : Cat()
    class Dog {
      fun feed() {}
    }
    fun Cat.^feed() {}
    fun String.feed() {}
    fun Kitten.play() = [[feed]]()
    //- b/use.kt
    package b
    import a.*
    fun run(kitten: Kitten, dog: Dog, thing: lib.Thing) {
      kitten.[[feed]]()
      dog.feed()
      "text".feed()
      thing.get().[?feed?]()
    }
    //- c/own.kt
    package c
    import a.Cat
    fun Cat.feed() {}
    fun run(cat: Cat) = cat.feed()
  )");
}

TEST(KotlinReferences, ReachCompanionsAndObjects) {
  ExpectReferences(R"(
    //- a/Pool.kt
    package a
    open class Pool {
      fun copy() = [[create]]()
      companion object {
        fun ^create() = Pool()
      }
    }
    object Other {
      fun create() {}
    }
    //- b/use.kt
    package b
    import a.Other
    import a.Pool
    import a.Pool.Companion.[[create]] as [[make]]
    class Sub : Pool() {
      val all = listOf([[create]](), Pool.[[create]](), [[make]](), Other.create())
    }
  )");
}

TEST(KotlinReferences, FindTypesInAnnotationsAndAliases) {
  ExpectReferences(R"(
    //- a/Tag.kt
    package a
    annotation class ^Tag(val type: Any)
    typealias Label = [[Tag]]
    //- b/use.kt
    package b
    import a.[[Tag]]
    @[[Tag]]([[Tag]]::class)
    private class Use(@[[Tag]](1) val tags: List<[[Tag]]?>) {
      @get:[[Tag]](1)
      val size = 0
      fun run(@[[Tag]](1) other: lib.Tag) {}
    }
  )");
}

TEST(KotlinReferences, LookPastWhatCannotBeCalledSo) {
  ExpectReferences(R"(
    //- top.kt
    fun ^size(a: Int, b: Int) = a
    class Box(val size: Int) {
      fun size() = size
      fun run(size: Int) = size() + [[size]](size, 2)
    }
  )");
}

TEST(KotlinReferences, KeepAMemberOfAVariableThatNoFileDeclares) {
  ExpectReferences(R"(
    //- Table.kt
    import lib.imported
    class Table(val ^rows: Int)
    val all = listOf(GENERATED_TABLE.[?rows?], imported.[?rows?], Library.rows)
  )");
}

TEST(KotlinReferences, IncludeJavasCallOfAnAccessor) {
  ExpectReferences(R"(
    //- Cat.kt
    class Cat(var ^age: Int, years: Int) {
      val old = [[age]] > years
    }
    //- App.java
    class App { void run(Cat cat) { cat.[[setAge]](cat.[[getAge]]()); } }
  )");
}

}  // namespace
}  // namespace tandem
