#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(PythonReferences, IgnoreANamesakeOnAnotherClass) {
  ExpectReferences(R"(
    //- pets.py
    class Cat:
        def ^speak(self): ...
    class Dog:
        def speak(self): ...
    def greet(cat: Cat, dog: Dog, pet):
        cat.[[speak]]()  # speak
        dog.speak("speak")
        pet.[?speak?]()
        print(f"{cat.[[speak]]()}")
        speak()
  )");
}

TEST(PythonReferences, FollowImportsAliasesAndReexports) {
  ExpectReferences(R"(
    //- src/shop/__init__.py
    from .prices import [[total]] as [[grand_total]]
    //- src/shop/prices.py
    def ^total(): ...
    //- src/shop/other.py
    def total(): ...
    total()
    //- app.py
    import shop.prices
    import shop.other as other
    from shop import [[grand_total]], prices
    from shop.prices import *
    shop.prices.[[total]]()
    prices.[[total]]()
    other.total()
    callback = [[grand_total]]
    [[total]]()
  )");
}

TEST(PythonReferences, IgnoreLocalsParametersKeywordsAndOutsideNames) {
  ExpectReferences(R"(
    //- a.py
    import os
    def ^join(): ...
    def f(join):
        return join
    def g():
        join = 1
        return [join for _ in "ab"], lambda: join
    def h():
        f(join=[[join]])
        os.path.join("a", ",".join([]))
    class C:
        join = 2
        twice = join * 2
        def m(self): return [[join]]
  )");
}

TEST(PythonReferences, FollowEvidentTypes) {
  ExpectReferences(R"(
    //- a.py
    from typing import Dict, Generic, List, Optional, TypeVar
    T = TypeVar("T")
    class Cat:
        def ^speak(self): ...
        def __enter__(self): return self
        @classmethod
        def make(cls): return cls()
    class Dog:
        def speak(self): ...
    class Box(Generic[T]):
        def get(self) -> T: ...
    class Home:
        def __init__(self, dog: "Optional[Dog]"):
            self.cat = Cat()
            self.dog = dog
        @property
        def pet(self) -> "Cat": ...
    async def find() -> Cat | None: ...
    async def f(home: Home, cats: List[Cat], dogs: Dict[str, Dog], box: Box[Cat]):
        home.cat.[[speak]](); home.dog.speak(); home.pet.[[speak]]()
        for i, cat in enumerate(cats): cat.[[speak]]()
        for name, dog in dogs.items(): dog.speak()
        box.get().[[speak]]()
        (await find()).[[speak]]()
        with Cat.make() as made: made.[[speak]]()
        sorted(cats, key=lambda each: each.[[speak]]())
  )");
}

TEST(PythonReferences, FollowAssignmentsAndTests) {
  ExpectReferences(R"(
    //- a.py
    class Cat:
        def ^speak(self): ...
    class Dog:
        def speak(self): ...
    def f(thing):
        pet = Cat()
        pet.[[speak]]()
        pet = Dog()
        pet.speak()
        if isinstance(thing, Dog):
            thing.speak()
        thing.[?speak?]()
        if not isinstance(thing, Cat):
            return
        thing.[[speak]]()
  )");
}

TEST(PythonReferences, FollowAnAssignmentAroundALoop) {
  ExpectReferences(R"(
    //- a.py
    class Cat:
        def ^speak(self): ...
    class Dog:
        def speak(self): ...
    pet = Dog()
    for _ in "ab":
        pet.[[speak]]()
        pet = Dog()
        pet.speak()
        pet = Cat()
  )");
}

TEST(PythonReferences, OfAFixtureIncludeTheTestsThatMayTakeIt) {
  ExpectReferences(R"(
    //- conftest.py
    @pytest.fixture
    def ^client(): ...
    //- test_a.py
    def test_it([?client?]): client.get()
    def helper(client): ...
  )");
}

TEST(PythonReferences, ListACallThroughABaseAsPossible) {
  ExpectReferences(R"(
    //- a.py
    class Animal:
        def speak(self): ...
        def greet(self): self.[?speak?]()
    class Cat(Animal):
        def ^speak(self): super().speak()
    class Kitten(Cat):
        def purr(self): self.[[speak]]()
    class Dog(Animal): ...
    Dog().speak()
  )");
}

TEST(PythonReferences, OfAConstructorAreTheCallsOfItsClass) {
  ExpectReferences(R"(
    //- a.py
    class Cat:
        def ^__init__(self): ...
    class Kitten(Cat):
        def __init__(self): super().[[__init__]]()
    class Stray(Cat): ...
    cat: Cat = [[Cat]]()
    [[Stray]](); Kitten()
  )");
}

TEST(PythonReferences, OfAFieldIncludeItsKeywordArguments) {
  ExpectReferences(R"(
    //- a.py
    @dataclass
    class Point:
        ^x: int
    def shift(x): ...
    Point([[x]]=1).[[x]]
    shift(x=1)
    points.filter([?x?]=1)
  )");
}

TEST(PythonReferences, AreFoundForWhatNoOutlineLists) {
  ExpectReferences(R"(
    //- a.py
    def f(^count):
        [[count]] += 1
        return lambda count: count
    count = 1
  )");
  ExpectReferences(R"(
    //- a.py
    class Counter:
        def reset(self): self.count = 0
    //- b.py
    from a import Counter
    Counter().^[[count]]
  )");
}

TEST(PythonReferences, SurviveCycles) {
  ExpectReferences(R"(
    //- a.py
    from b import *
    from b import B
    class A(B):
        def ^run(self): return self.[[run]]()
    x = y
    y = x
    x.[?run?]()
    //- b.py
    from a import *
    class B(A): ...
    B().[[run]]()
  )");
}

}  // namespace
}  // namespace tandem
