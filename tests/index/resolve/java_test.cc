#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(JavaReferences, FollowTheReceiversType) {
  ExpectReferences(R"(
    //- pets/Cat.java
    package pets;
    public class Cat {
      public void ^speak() {}
      Cat twin() { [[speak]](); return this; }
    }
    //- pets/Dog.java
    package pets;
    public class Dog { public void speak() {} }
    //- app/App.java
    package app;
    import java.util.*;
    import lib.Robot;
    import pets.*;
    record Basket(Cat cat, Dog dog) {}
    class App<T extends Cat> {
      Map<String, Cat> byName;
      void run(T cat, Dog dog, Robot robot, List<Cat> cats, Object any, Cat... more) {
        cat.twin().[[speak]]();
        dog.speak();
        robot.speak();
        robot.friend().[?speak?]();
        byName.get("a").[[speak]]();
        for (var each : more) each.[[speak]]();
        for (Map.Entry<String, Cat> entry : byName.entrySet()) entry.getValue().[[speak]]();
        cats.stream().map(each -> each.twin()).forEach(each -> each.[[speak]]());
        cats.forEach(Cat::[[speak]]);
        if (any instanceof Cat found) found.[[speak]]();
        if (any instanceof Basket(Cat inside, Dog other)) { inside.[[speak]](); other.speak(); }
        ((Cat) any).[[speak]]();
        new Basket(cat, dog).cat().[[speak]]();
        new Cat() { void purr() { [[speak]](); } };
        int speak = 1;
      }
    }
  )");
}

TEST(JavaReferences, TellTypesApartByPackage) {
  ExpectReferences(R"(
    //- a/Node.java
    package a;
    public @interface ^Node { int ROOT = 0; }
    //- a/Same.java
    package a;
    @[[Node]] class Same { java.util.List<[[Node]]> all; int root = [[Node]].ROOT; }
    //- b/Node.java
    package b;
    public class Node { a.[[Node]] other; Node next; }
    //- b/Imports.java
    package b;
    import a.[[Node]];
    import static a.[[Node]].ROOT;
    class Imports { Object type = [[Node]].class; class Inner<Node> { Node own; } }
    //- c/Library.java
    package c;
    import a.*;
    import org.w3c.dom.Node;
    class Library { Node node; }
  )");
}

TEST(JavaReferences, ChooseAnOverloadByCountAndTypes) {
  ExpectReferences(R"(
    //- Log.java
    class Base { void ^put(String text) {} void put(Object any) {} }
    class Log extends Base {
      void put(int number) {}
      void put(String text, int times) {}
      void put(String... texts) {}
      void run(String text, lib.Thing thing, long[] numbers) {
        [[put]]("a");
        [?put?](text + 1);
        put('c');
        put(text, 2);
        put(text, text);
        put(numbers);
        [?put?](thing.get());
      }
    }
  )");
}

TEST(JavaReferences, LetNoKnownArgumentOutvoteAnUnknownOne) {
  ExpectReferences(R"(
    //- A.java
    class Base {}
    class A extends Base {
      void ^f(Base base, int number) {}
      void f(A a, String text) {}
      void run(lib.Thing thing) { [?f?](this, thing.get()); [[f]](this, 1); f(this, ""); }
    }
  )");
}

TEST(JavaReferences, ReachAnOverrideThroughItsBase) {
  ExpectReferences(R"(
    //- Shapes.java
    interface Sink<T> { void take(T item); void take(int count); }
    class Lines implements Sink<String> {
      public void ^take(String line) {}
      public void take(int count) {}
      void run(Sink<String> sink, Lines lines) {
        lines.[[take]]("a");
        sink.[?take?]("a");
        sink.take(1);
      }
    }
  )");
}

TEST(JavaReferences, FindEveryCallOfAConstructor) {
  ExpectReferences(R"(
    //- Box.java
    class Box {
      ^Box(int size) {}
      Box() { [[this]](1); }
      static Box small = new [[Box]](1), empty = new Box();
    }
    //- Crate.java
    class Crate extends Box { Crate() { [[super]](2); } }
  )");
}

TEST(JavaReferences, FollowStaticImportsAndEnumLabels) {
  ExpectReferences(R"(
    //- a/Mode.java
    package a;
    public enum Mode { ^FAST, SLOW }
    //- b/Use.java
    package b;
    import static a.Mode.[[FAST]];
    enum Food { FAST }
    class Use {
      Object run(a.Mode mode, Food food) {
        switch (mode) { case [[FAST]]: break; }
        switch (food) { case FAST -> {} }
        return [[FAST]];
      }
    }
  )");
}

TEST(JavaReferences, DoubtWhatALibrarysClassMayDeclare) {
  ExpectReferences(R"(
    //- View.java
    class Range { int ^max(int a, int b) { return a; } }
    class View extends lib.Base {
      int run(lib.Thing thing) { return inherited.[?max?](1, 2) + Math.max(1, 2) + thing.get().max; }
    }
  )");
}

TEST(JavaReferences, SeeKotlin) {
  ExpectReferences(R"(
    //- Cat.kt
    package pets
    class Cat { fun ^speak() {} }
    class Home(val cat: Cat) { companion object { fun make() = Home(Cat()) } }
    fun stray() = Cat()
    //- App.java
    package pets;
    class App {
      void run() { Home.Companion.make().getCat().[[speak]](); CatKt.stray().[[speak]](); }
    }
  )");
}

TEST(JavaReferences, IncludeKotlinsUseOfAGetter) {
  ExpectReferences(R"(
    //- Cat.java
    public class Cat { private int age; public int ^getAge() { return age; } }
    //- app.kt
    fun show(cat: Cat, age: Int) = cat.[[age]] + cat.[[getAge]]() + age
  )");
}

}  // namespace
}  // namespace tandem
