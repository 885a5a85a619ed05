#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(Rust, FindsTheMembersOfTraits) {
  ExpectOutline("shape.rs", R"(
    pub trait «Shape: trait» {
        type «Unit: type of Shape»;
        const «SIDES: constant of Shape»: u8;
        fn «area: method of Shape»(&self) -> f64;
        fn «is_flat: method of Shape»(&self) -> bool { self.area() == 0.0 }
    }
  )");
}

TEST(Rust, FilesMethodsUnderTheTypeAndNotTheTrait) {
  ExpectOutline("wrap.rs", R"(
    use std::fmt::{self, Display, Formatter};
    pub struct «Wrap: struct»<'a, T>(&'a T);
    impl<'a, T: Display> Display for «Wrap: impl»<'a, T> {
        fn «fmt: method of Wrap»(&self, f: &mut Formatter<'_>) -> fmt::Result { self.0.fmt(f) }
    }
    impl<'a, T> «Wrap: impl»<'a, T> {
        #[inline]
        pub(crate) const fn «new: method of Wrap»(v: &'a T) -> Self { Wrap(v) }
    }
    impl<T> Show for &mut store::«Bag: impl»<T> { fn «show: method of Bag»(&self) {} }
  )");
}

TEST(Rust, FindsEveryKindOfItem) {
  ExpectOutline("items.rs", R"(
    mod «elsewhere: namespace»;
    pub mod «net: namespace» {
        pub enum «Event: enum of net» { «Closed: enum_member of net.Event», «Data: enum_member of net.Event» { «len: property of net.Event.Data»: usize } }
    }
    union «Bits: union» { «raw: property of Bits»: u32 }
    type «Id: type» = u64;
    const «BRACES: constant»: [char; 2] = ['{', '\''];
    static mut «TEXT: variable»: &str = r#"fn not_code() { ""#;
    /* /* nested */ fn not_code() {} */
    macro_rules! «twice: macro» { ($e:expr) => { fn generated() {} }; }
    extern "C" { fn «abs: declared function»(x: i32) -> i32; }
    fn «outer: function»() {
        const LOCAL: u8 = 1;
        let run = || { fn «inner: function of outer»() {} };
        quote! { fn generated() {} }
    }
  )");
}

TEST(Rust, LooksInsideMacrosThatPassItemsOn) {
  ExpectOutline("macros.rs", R"(
    cfg_if::cfg_if! {
        if #[cfg(unix)] { fn «open: function»() {} } else { fn «open: function»() {} }
    }
    lazy_static! { static ref «TABLE: variable»: Table = Table::new(); }
    thread_local!(static «DEPTH: variable»: u8 = 0);
    unknown! { fn hidden() {} }
  )");
}

TEST(Rust, ReadsNightlyItems) {
  ExpectOutline("nightly.rs", R"(
    pub auto trait «Marker: trait» {}
    impl<T: ~const Drop> const Default for «Cell: impl»<T> { fn «default: method of Cell»() {} }
    pub macro «ready: macro»($e:expr) { $e }
  )");
}

TEST(Rust, KeepsWhatSurroundsAHalfTypedFunction) {
  ExpectOutlineOfBroken("typing.rs", R"(
    impl «Shop: impl» {
        pub fn «heading: method of Shop»(&self, item:

        fn «body: method of Shop»(&self) {
            if ready {
                println!("not yet

        fn «after: method of Shop»(&self) { println!("done"); }
    }
    struct «Last: struct»;
  )");
}

TEST(Rust, ListsUses) {
  EXPECT_THAT(ImportsOf("a.rs", R"(
    use std::io::{self, Read as _, prelude::*};
    pub use crate::a::B;
    use serde;
    extern crate alloc as heap;
    fn late() { use super::*; }
  )"),
              ElementsAre("std::io", "std::io: Read as _", "std::io: *", "export crate::a: B",
                          "serde", "alloc as heap", "super: *"));
}

TEST(Rust, KnowsWhatIsVisible) {
  EXPECT_THAT(AccessOf("a.rs", R"(
    pub struct A { pub x: u8, y: u8 }
    impl A { fn own() {} }
    impl Clone for A { fn clone() {} }
    #[macro_export]
    macro_rules! shared { () => {} }
    fn helper() {}
  )"),
              ElementsAre("exported A", "public x", "private y", "public A", "private own",
                          "public A", "public clone", "exported shared", "private helper"));
}

TEST(Rust, DescribesDefinitions) {
  constexpr std::string_view kSource = R"(
    /// Looks a key up.
    #[inline]
    pub fn get<K>(&mut self, mut key: Map<K, u8>, f: impl Fn(u8) -> u8) -> Option<&V>
    where
        K: Hash,
    {
    }
  )";
  const Described get = Describe("a.rs", kSource, "get");
  EXPECT_EQ(get.signature,
            "pub fn get<K>(&mut self, mut key: Map<K, u8>, f: impl Fn(u8) -> u8) -> Option<&V> "
            "where K: Hash");
  EXPECT_EQ(get.doc, "Looks a key up.");
  EXPECT_EQ(get.type, "Option<&V>");
  EXPECT_EQ(get.parameters,
            (Parameters{{"&mut self"}, {"key", "Map<K, u8>"}, {"f", "impl Fn(u8) -> u8"}}));
  EXPECT_THAT(get.extent, testing::StartsWith("#[inline]"));
}

TEST(Rust, LeavesTheRawPrefixOutOfNames) {
  ExpectOutline("raw.rs", R"(
    fn r#«match: function»() {}
    struct «Token: struct» { r#«type: property of Token»: u8 }
  )");
  EXPECT_THAT(ImportsOf("a.rs", "use a::r#match as r#loop;"),
              testing::ElementsAre("a: match as loop"));
}

}  // namespace
}  // namespace tandem
