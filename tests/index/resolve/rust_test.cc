#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(RustReferences, FollowModulesUseTreesAndRenames) {
  ExpectReferences(R"(
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/lib.rs
    mod cart;
    mod tax;
    pub mod price;
    pub use price::{self as prices, [[total]] as [[sum]]};
    //- src/price.rs
    pub fn ^total() {}
    pub mod deep {
        fn f() { super::[[total]](); }
        mod deeper { fn g() { super::super::[[total]](); } }
        mod apart { fn total() {} fn g() { total(); self::total(); } }
    }
    mod tests { use super::*; fn f() { [[total]](); } }
    //- src/tax.rs
    pub fn total() {}
    fn f() { total(); crate::price::[[total]](); crate::[[sum]](); crate::prices::[[total]](); }
    //- src/cart.rs
    use super::{price::{deep, [[total]]}, tax};
    fn f() { [[total]](); tax::total(); }
    //- tests/all.rs
    fn f() { shop::price::[[total]](); ::shop::[[sum]](); }
  )");
}

TEST(RustReferences, CrossCratesAndTakeOnlyPublicNamesFromAGlob) {
  ExpectReferences(R"(
    //- Cargo.toml
    [workspace]
    members = ["base", "app"]
    //- base/Cargo.toml
    [package]
    name = "my-base"
    //- base/src/lib.rs
    mod a;
    mod b;
    mod c;
    pub use a::*;
    pub use b::*;
    pub use c::*;
    //- base/src/a.rs
    pub struct ^Id;
    //- base/src/b.rs
    use crate::[[Id]];
    //- base/src/c.rs
    struct Id;
    fn f(_: Id) {}
    //- app/Cargo.toml
    [package]
    name = "app"
    [dependencies]
    my-base = { path = "../base" }
    other = "1"
    //- app/src/main.rs
    use my_base::*;
    fn f(a: [[Id]], b: other::Id) -> my_base::[[Id]] { [[Id]] }
  )");
}

TEST(RustReferences, TellAModuleFromItsFunction) {
  ExpectReferences(R"(
    //- src/lib.rs
    mod ^parse;
    pub use [[parse]]::parse;
    fn f() { parse(); [[parse]]::parse(); self::[[parse]]::parse(); }
    //- src/parse.rs
    pub fn parse() {}
  )");
}

TEST(RustReferences, FindImplsInAnyFile) {
  ExpectReferences(R"(
    //- src/lib.rs
    mod more;
    pub struct Bag<T> { size: usize, first: T }
    pub struct Sack;
    impl Sack { fn size(&self) {} }
    impl<T> Bag<T> { pub fn new(first: T) -> Self { Self { size: 0, first } } }
    fn f(bag: &Bag<Sack>, text: &str) {
        bag.[[size]]();
        bag.size;
        bag.first.size();
        bag.peek().size();
        Bag::new(1).[[size]]();
        Bag::<u8>::[[size]](bag);
        text.size();
        hidden().[?size?]();
        hidden().size + hidden().size(1, 2);
    }
    //- src/more.rs
    impl<U> crate::Bag<U> {
        pub fn ^size(&self) { self.[[size]](); Self::[[size]](self) }
        pub fn peek(&self) -> &U { &self.first }
    }
  )");
}

TEST(RustReferences, CountCallsOfAnImplAsUsesOfItsTrait) {
  ExpectReferences(R"(
    //- src/lib.rs
    trait Shape { fn ^area(&self); fn twice(&self) { self.[[area]](); } }
    trait Solid: Shape {}
    struct Disc;
    struct Town;
    impl Shape for Disc { fn area(&self) {} }
    impl Shape for Town { fn area(&self) {} }
    impl Town { fn area(&self) {} }
    fn f<S: Solid + Send, W>(a: &dyn Shape, b: impl Shape, c: S, d: W, e: Box<dyn Shape + Sync>)
    where W: Shape {
        a.[[area]](); b.[[area]](); c.[[area]](); d.[[area]](); e.[[area]]();
        Disc.[[area]]();
        Town.area();
        <Town as Shape>::[[area]](&Town);
        vec![1].[?area?]();
    }
  )");
}

TEST(RustReferences, DoubtACallThroughATrait) {
  ExpectReferences(R"(
    //- src/lib.rs
    trait Shape { fn area(&self) {} }
    struct Disc;
    struct Square;
    struct Dot;
    impl Shape for Disc { fn ^area(&self) {} }
    impl Shape for Square { fn area(&self) {} }
    impl Shape for Dot {}
    fn f(a: &dyn Shape, b: Disc, c: Square, d: Dot) { a.[?area?](); b.[[area]](); c.area(); d.area(); }
  )");
}

TEST(RustReferences, ChooseAmongImplsOfOneTrait) {
  ExpectReferences(R"(
    //- src/lib.rs
    struct A;
    struct B;
    struct Sum;
    impl From<A> for Sum { fn ^from(a: A) -> Self { Sum } }
    impl From<B> for Sum { fn from(b: B) -> Self { Sum } }
    fn f(a: A, b: B) { Sum::[[from]](a); Sum::from(b); Sum::[?from?](hidden()); }
  )");
}

TEST(RustReferences, FindVariants) {
  ExpectReferences(R"(
    //- src/lib.rs
    enum Token { ^Word(u8), End }
    enum Unit { Word }
    struct Word;
    impl Token { fn new() -> Self { Self::[[Word]](1) } }
    fn f(token: Token) {
        match token { Token::[[Word]](_) | Token::End => Unit::Word, _ => Word };
        matches!(token, Token::[[Word]](n) if n > 0);
    }
    fn g(token: Token) { use Token::*; if let [[Word]](n) = token {} }
  )");
}

TEST(RustReferences, FindFieldsInLiteralsAndPatterns) {
  ExpectReferences(R"(
    //- src/lib.rs
    struct Point { ^x: u8 }
    struct Other { x: u8 }
    struct Pair(Other, Point);
    enum Shape { Dot(Point), Line { from: Point, x: u8 } }
    fn f(x: u8, pair: Pair, shape: Shape) {
        let p = Point { [[x]] };
        Point { [[x]]: p.[[x]], ..p };
        Other { x };
        let Point { [[x]], .. } = p;
        x;
        pair.0.x + pair.1.[[x]];
        let Pair(_, second) = pair;
        second.[[x]];
        match shape { Shape::Dot(at) => at.[[x]], Shape::Line { from, x } => from.[[x]] };
    }
  )");
}

TEST(RustReferences, RespectShadowing) {
  ExpectReferences(R"(
    //- src/lib.rs
    fn ^count() -> u8 { 0 }
    fn f<'count>(a: &'count u8) {
        let g = || [[count]]();
        let count = [[count]]();
        count;
        fn inner() { [[count]](); }
    }
    fn g() {
        (|count| count)([[count]]);
        for count in 0..[[count]]() { count; }
        if let Some(count) = Some([[count]]) { count } else { [[count]] };
    }
  )");
}

TEST(RustReferences, FollowTypesThroughTheLibrary) {
  ExpectReferences(R"(
    //- src/lib.rs
    use std::collections::HashMap;
    use std::sync::{Arc, Mutex};
    #[derive(Clone, Default)]
    struct Cat;
    struct Dog;
    impl Cat { fn ^speak(&self) {} }
    impl Dog { fn speak(&self) {} fn friend(&self) -> Cat { Cat } }
    type Outcome<T> = Result<T, Dog>;
    async fn load() -> Outcome<Option<Cat>> { todo!() }
    fn visit<F: Fn(&Cat)>(f: F) {}
    struct Litter;
    impl Iterator for Litter { type Item = Cat; fn next(&mut self) -> Option<Self::Item> { None } }
    async fn f(dogs: Vec<Dog>, shared: Arc<Mutex<Cat>>, named: &HashMap<String, Box<Cat>>) {
        load().await?.unwrap().[[speak]]();
        match load().await { Ok(Some(cat)) => cat.[[speak]](), Err(e) => e.speak() };
        for dog in &dogs { dog.speak(); }
        dogs.iter().map(|dog| dog.friend()).enumerate().for_each(|(_, cat)| cat.[[speak]]());
        let cats: Vec<_> = dogs.iter().map(Dog::friend).collect();
        let pet = dogs[0].friend();
        let early = || pet.clone().[[speak]]();
        let pet = Dog;
        pet.speak();
        shared.lock().unwrap().[[speak]]();
        for (_, cat) in named { cat.[[speak]](); }
        visit(|cat| cat.[[speak]]());
        Litter.last().map(|cat| cat.[[speak]]());
        Cat::default().[[speak]]();
        Box::new(hidden()).[?speak?]();
    }
    fn g(lazy: std::sync::LazyLock<Cat>, path: std::path::PathBuf) { lazy.[?speak?](); path.speak(); }
  )");
}

TEST(RustReferences, FollowDeref) {
  ExpectReferences(R"(
    //- src/lib.rs
    struct Cat;
    impl Cat { fn ^speak(&self) {} }
    struct Basket(Cat);
    impl std::ops::Deref for Basket { type Target = Cat; fn deref(&self) -> &Cat { &self.0 } }
    struct Ring<T>(T);
    impl<T> std::ops::Deref for Ring<T> { type Target = Ring<Ring<T>>; }
    fn f(basket: Basket, ring: Ring<Cat>) { basket.[[speak]](); ring.[?speak?](); }
  )");
}

TEST(RustReferences, ReadTheArgumentsOfMacros) {
  ExpectReferences(R"(
    //- src/lib.rs
    struct Cat { friend: Dog }
    struct Dog;
    impl Cat { fn age(&self) {} }
    impl Dog { fn ^age(&self) {} }
    macro_rules! call { ($a:expr) => { $a.[?age?]() } }
    fn f(cat: Cat, age: u8) {
        assert_eq!(cat.friend.[[age]](), cat.age(), "{}", age);
        println!("{n}", n = format!("{:?}", vec![Dog].iter().map(|d| d.[[age]]())));
        json!({ "a": cat.friend.[[age]](), "b": [cat.age(), Dog::[[age]](&Dog)] });
    }
    forward!(Dog, [?age?]);
  )");
}

TEST(RustReferences, FindMacros) {
  ExpectReferences(R"(
    //- src/lib.rs
    #[macro_use]
    mod macros;
    mod user;
    //- src/macros.rs
    #[macro_export]
    macro_rules! ^check { () => {} }
    mod tests { fn f() { [[check]]!(); } }
    //- src/user.rs
    fn check() { check(); [[check]]!(); crate::[[check]]!(); }
    fn g() { macro_rules! check { () => {} } check!(); }
  )");
}

TEST(RustReferences, SeeThroughRawNames) {
  ExpectReferences(R"(
    //- src/lib.rs
    struct Token { r#^type: u8 }
    fn f(token: Token) { token.r#[[type]]; }
  )");
}

}  // namespace
}  // namespace tandem
