#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(SwiftReferences, ShareOneNamespace) {
  ExpectReferences(R"(
    //- a.swift
    public struct ^Cat {}
    //- b.swift
    extension [[Cat]] {}
    enum Zoo { struct Cat {}; static func f(a: Cat) {} }
    func f<T: [[Cat]]>(a: [[Cat]]?, b: Zoo.Cat, c: [String: [[Cat]] ]) -> [[Cat]] { [[Cat]]() }
    func g<Cat>(a: Cat) {}
  )");
}

TEST(SwiftReferences, FindExtensionsInAnyFile) {
  ExpectReferences(R"(
    //- a.swift
    class Bag<Item> {
      var first: Item
      func f() { [[weigh]](); self.[[weigh]]() }
    }
    class Sack: Bag<Stone> { func g() { [[weigh]](); super.[[weigh]](); peek().weigh() } }
    struct Stone { func weigh() { weigh() } }
    func f(bag: Bag<Stone>, other: Hidden) {
      bag.[[weigh]]()
      bag.first.weigh()
      other.[?weigh?]()
    }
    //- b.swift
    extension Bag {
      func ^weigh() {}
      func peek() -> Item { first }
    }
  )");
}

TEST(SwiftReferences, FindExtensionsOfLibraryTypes) {
  ExpectReferences(R"(
    //- a.swift
    extension URL { func f() { [[slug]] } }
    extension String { var slug: String { self } }
    //- b.swift
    extension URL { var ^slug: String { "" } }
    func f(url: URL, text: String) { url.[[slug]].slug; text.slug; "a".slug; URL(string: text)!.[[slug]] }
  )");
}

TEST(SwiftReferences, TellOverloadsByTheirLabels) {
  ExpectReferences(R"(
    //- a.swift
    class Base { func ^move(to place: Int, fast: Bool = false, then: () -> Void = {}) {} }
    class Car: Base {
      var move: Int
      func move(by step: Int, fast: Bool = false, then: () -> Void = {}) {}
      func move(_ place: Int) {}
    }
    func f(car: Car) {
      car.[[move]](to: 1)
      car.[[move]](to: 1, fast: true) { }
      let done = car.[[move]](to: 1) { }
      car.move(by: 1)
      car.move(1)
      car.move
      hidden.[?move?](to: 1); hidden.move(by: 1)
      let g = car.[[move]](to:fast:then:)
    }
  )");
}

TEST(SwiftReferences, TellOverloadsByTheirTypes) {
  ExpectReferences(R"(
    //- a.swift
    struct Cat {}
    struct Dog {}
    func ^feed(_ pet: Cat) {}
    //- b.swift
    func feed(_ pet: Dog) {}
    func f() { [[feed]](Cat()); feed(Dog()); [?feed?](hidden) }
  )");
}

TEST(SwiftReferences, FindInitializers) {
  ExpectReferences(R"(
    //- a.swift
    class Cat {
      ^init(name: String) {}
      init(name: Int) {}
      convenience init() { self.[[init]](name: "a") }
    }
    class Lion: Cat { init(age: Int) { super.[[init]](name: "b") } }
    func f(cat: Cat) {
      [[Cat]](name: "a"); Cat(); Cat(name: 1); [?Cat?](name: hidden)
      Cat.[[init]](name: "a"); Cat.init()
      f(cat: .[[init]](name: "a"))
    }
  )");
}

TEST(SwiftReferences, FindPropertiesInMemberwiseInitializers) {
  ExpectReferences(R"(
    //- a.swift
    struct Point { var ^x: Int }
    struct Other { var x: Int }
    func f(x: Int, all: [Point]) {
      Point([[x]]: x).[[x]]
      Other(x: x).x
      f(x: 1, all: [])
      all.map(\.[[x]])
      \Point.[[x]]
      "\(all[0].[[x]]) wide"
    }
  )");
}

TEST(SwiftReferences, CountCallsOfAConformerAsUsesOfItsProtocol) {
  ExpectReferences(R"(
    //- a.swift
    protocol Shape { func ^area() }
    extension Shape { func area() {}; func twice() { [[area]]() } }
    struct Disc { func area() {}; func area(in unit: Int) {} }
    extension Disc: Shape {}
    struct Town { func area() {} }
    func f<S>(a: any Shape, b: some Shape, c: S, d: Disc, e: Town) where S: Shape {
      a.[[area]](); b.[[area]](); c.[[area]](); d.[[area]](); d.area(in: 1); e.area()
    }
  )");
}

TEST(SwiftReferences, DoubtACallThroughAProtocol) {
  ExpectReferences(R"(
    //- a.swift
    protocol Shape { func area() }
    struct Disc: Shape { func ^area() {} }
    struct Square: Shape { func area() {} }
    func f(a: Shape, b: Disc, c: Square) { a.[?area?](); b.[[area]](); c.area() }
  )");
}

TEST(SwiftReferences, ResolveImplicitMembersFromTheExpectedType) {
  ExpectReferences(R"(
    //- a.swift
    enum Light { case ^on, off }
    enum Radio { case on }
    struct Room { var light: Light = .[[on]]; var radio: Radio? = .on }
    func set(light: Light = .[[on]], all: [Light] = [], radio: Radio) {}
    func f(room: Room, a: Bool) -> Light {
      set(light: .[[on]], all: [.off, .[[on]] ], radio: .on)
      room.light = a ? .[[on]] : .off
      if a && room.light == .[[on]] || room.radio != .on {}
      switch room.light {
      case .off, .[[on]]: break
      }
      if case .on = room.radio {}
      hidden(.[?on?])
      XCTAssertEqual(room.light, .[[on]])
      return .[[on]]
    }
  )");
}

TEST(SwiftReferences, FollowOptionalsPatternsAndClosures) {
  ExpectReferences(R"(
    //- a.swift
    class Cat { func ^speak() -> Int { 0 } }
    class Dog { var friend: Cat?; func speak() {} }
    enum Pet { case cat(name: String, Cat), dog(Dog) }
    func load(then: (Result<Cat, Dog>) -> Void) {}
    func f(dog: Dog?, dogs: [Dog], named: [String: Cat], pet: Pet, any: Any) async {
      dog?.friend!.[[speak]]()
      if let dog = dog?.friend, dog.[[speak]]() > 0 { dog.[[speak]]() } else { dog?.speak() }
      guard let dog, let cat = any as? Cat else { return }
      dog.speak()
      let sum = 1 + cat.[[speak]]()
      dogs.compactMap { $0.friend }.forEach { $0.[[speak]]() }
      dogs.first { one in one.speak() }
      named.forEach { name, cat in cat.[[speak]]() }
      for (_, cat) in named { cat.[[speak]]() }
      named["a"]?.[[speak]]()
      switch pet {
      case let .cat(name: _, it): it.[[speak]]()
      case .dog(let it): it.speak()
      }
      load { result in
        if case .success(let it) = result { it.[[speak]]() }
      }
      var all = [Cat]()
      all.last?.[[speak]]()
    }
  )");
}

TEST(SwiftReferences, RespectLocalsAndStatics) {
  ExpectReferences(R"(
    //- a.swift
    class Session {
      static let `^default` = Session()
      var `default`: Int
      func f() { `default`; Self.[[default]]; Session.`[[default]]` }
      func g(default other: Session = .[[default]]) { other.default }
    }
  )");
}

TEST(SwiftReferences, SeeThroughATypeParameterInBackticks) {
  ExpectReferences(R"(
    //- a.swift
    struct Stone { func ^weigh() {} }
    struct Bag<`Item`> { var first: Item }
    func f(bag: Bag<Stone>) { bag.first.[[weigh]]() }
  )");
}

}  // namespace
}  // namespace tandem
