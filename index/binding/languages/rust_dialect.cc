// Rust's dialect, and as much of its standard library as types flow through.
#include "index/binding/languages/rust.h"

namespace tandem::binding {
namespace {

// Slices and arrays count as `Vec`, `str` as `String`, and every smart pointer as `Box`.
constexpr std::string_view kPrelude = R"(
trait Deref {}
trait IntoIterator { type Item; fn into_iter(self) -> __Iter<Self::Item>; }
trait Future { type Output; fn __await(self) -> Self::Output; }
trait Iterator {
  type Item;
  fn into_iter(self) -> Self;
  fn by_ref(self) -> Self;
  fn next(self) -> Option<Self::Item>;
  fn next_back(self) -> Option<Self::Item>;
  fn peek(self) -> Option<Self::Item>;
  fn last(self) -> Option<Self::Item>;
  fn min(self) -> Option<Self::Item>;
  fn max(self) -> Option<Self::Item>;
  fn nth(self, n: usize) -> Option<Self::Item>;
  fn find(self, f: fn(Self::Item)) -> Option<Self::Item>;
  fn min_by_key(self, f: fn(Self::Item)) -> Option<Self::Item>;
  fn max_by_key(self, f: fn(Self::Item)) -> Option<Self::Item>;
  fn min_by(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
  fn max_by(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
  fn find_map<B>(self, f: fn(Self::Item) -> Option<B>) -> Option<B>;
  fn position(self, f: fn(Self::Item)) -> Option<usize>;
  fn any(self, f: fn(Self::Item)) -> bool;
  fn all(self, f: fn(Self::Item)) -> bool;
  fn for_each(self, f: fn(Self::Item));
  fn try_for_each(self, f: fn(Self::Item));
  fn partition(self, f: fn(Self::Item));
  fn fold<B>(self, first: B, f: fn(B, Self::Item)) -> B;
  fn count(self) -> usize;
  fn map<B>(self, f: fn(Self::Item) -> B) -> __Iter<B>;
  fn filter_map<B>(self, f: fn(Self::Item) -> Option<B>) -> __Iter<B>;
  fn flat_map<B>(self, f: fn(Self::Item) -> __Iter<B>) -> __Iter<B>;
  fn filter(self, f: fn(Self::Item)) -> __Iter<Self::Item>;
  fn inspect(self, f: fn(Self::Item)) -> __Iter<Self::Item>;
  fn take_while(self, f: fn(Self::Item)) -> __Iter<Self::Item>;
  fn skip_while(self, f: fn(Self::Item)) -> __Iter<Self::Item>;
  fn take(self, n: usize) -> __Iter<Self::Item>;
  fn skip(self, n: usize) -> __Iter<Self::Item>;
  fn step_by(self, n: usize) -> __Iter<Self::Item>;
  fn chain<I>(self, other: I) -> __Iter<Self::Item>;
  fn rev(self) -> __Iter<Self::Item>;
  fn cloned(self) -> __Iter<Self::Item>;
  fn copied(self) -> __Iter<Self::Item>;
  fn peekable(self) -> __Iter<Self::Item>;
  fn enumerate(self) -> __Iter<(usize, Self::Item)>;
  fn zip<B>(self, other: __Iter<B>) -> __Iter<(Self::Item, B)>;
  fn __collect(self) -> Vec<Self::Item>;
}
type DoubleEndedIterator<Item> = dyn Iterator<Item = Item>;
type ExactSizeIterator<Item> = dyn Iterator<Item = Item>;
struct __Iter<T>;
impl<T> Iterator for __Iter<T> { type Item = T; }

use Option::{None, Some};
enum Option<T> { None, Some(T) }
impl<T> IntoIterator for Option<T> { type Item = T; }
impl<T> Option<T> {
  fn unwrap(self) -> T;
  fn expect(self, why: str) -> T;
  fn unwrap_or(self, other: T) -> T;
  fn unwrap_or_default(self) -> T;
  fn unwrap_or_else(self, f: fn()) -> T;
  fn insert(self, value: T) -> T;
  fn get_or_insert(self, value: T) -> T;
  fn get_or_insert_with(self, f: fn()) -> T;
  fn as_ref(self) -> Self;
  fn as_mut(self) -> Self;
  fn as_deref(self) -> Self;
  fn as_deref_mut(self) -> Self;
  fn cloned(self) -> Self;
  fn copied(self) -> Self;
  fn take(self) -> Self;
  fn replace(self, value: T) -> Self;
  fn or(self, other: Self) -> Self;
  fn or_else(self, f: fn()) -> Self;
  fn filter(self, f: fn(T)) -> Self;
  fn is_some_and(self, f: fn(T)) -> bool;
  fn is_none_or(self, f: fn(T)) -> bool;
  fn map<U>(self, f: fn(T) -> U) -> Option<U>;
  fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
  fn map_or<U>(self, other: U, f: fn(T) -> U) -> U;
  fn map_or_else<U>(self, other: fn(), f: fn(T) -> U) -> U;
  fn ok_or<E>(self, error: E) -> Result<T, E>;
  fn ok_or_else<E>(self, f: fn() -> E) -> Result<T, E>;
  fn iter(self) -> __Iter<T>;
  fn iter_mut(self) -> __Iter<T>;
}

use Result::{Err, Ok};
enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
  fn unwrap(self) -> T;
  fn expect(self, why: str) -> T;
  fn unwrap_or(self, other: T) -> T;
  fn unwrap_or_default(self) -> T;
  fn unwrap_or_else(self, f: fn(E)) -> T;
  fn unwrap_err(self) -> E;
  fn expect_err(self, why: str) -> E;
  fn as_ref(self) -> Self;
  fn as_mut(self) -> Self;
  fn ok(self) -> Option<T>;
  fn err(self) -> Option<E>;
  fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
  fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
  fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>;
  fn or_else<F>(self, f: fn(E) -> Result<T, F>) -> Result<T, F>;
}

struct Box<T>;
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Box<T> {
  fn new(value: T) -> Box<T>;
  fn pin(value: T) -> Box<T>;
  fn as_ref(self) -> T;
  fn as_mut(self) -> T;
}
use {Box as Rc, Box as Arc, Box as Pin, Box as Cow, Box as Ref, Box as RefMut, Box as MutexGuard,
     Box as RwLockReadGuard, Box as RwLockWriteGuard, Box as ManuallyDrop};
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<Box<T>>; }
struct RefCell<T>;
impl<T> RefCell<T> {
  fn new(value: T) -> RefCell<T>;
  fn borrow(self) -> T;
  fn borrow_mut(self) -> T;
  fn get_mut(self) -> T;
  fn into_inner(self) -> T;
}
struct Cell<T>;
impl<T> Cell<T> { fn new(value: T) -> Cell<T>; fn get(self) -> T; fn take(self) -> T; }
// Libraries differ in whether taking a lock can fail.
struct __Guard<T>;
impl<T> Deref for __Guard<T> { type Target = T; }
impl<T> __Guard<T> { fn unwrap(self) -> T; fn expect(self, why: str) -> T; }
struct Mutex<T>;
impl<T> Mutex<T> {
  fn new(value: T) -> Mutex<T>;
  fn lock(self) -> __Guard<T>;
  fn read(self) -> __Guard<T>;
  fn write(self) -> __Guard<T>;
}
use Mutex as RwLock;

struct Vec<T>;
impl<T> IntoIterator for Vec<T> { type Item = T; }
impl<T> Vec<T> {
  fn new() -> Vec<T>;
  fn with_capacity(n: usize) -> Vec<T>;
  fn len(self) -> usize;
  fn index(self) -> T;
  fn push(self, value: T);
  fn pop(self) -> Option<T>;
  fn pop_front(self) -> Option<T>;
  fn pop_back(self) -> Option<T>;
  fn first(self) -> Option<T>;
  fn first_mut(self) -> Option<T>;
  fn last(self) -> Option<T>;
  fn last_mut(self) -> Option<T>;
  fn front(self) -> Option<T>;
  fn back(self) -> Option<T>;
  fn get(self, i: usize) -> Option<T>;
  fn get_mut(self, i: usize) -> Option<T>;
  fn swap_remove(self, i: usize) -> T;
  fn iter(self) -> __Iter<T>;
  fn iter_mut(self) -> __Iter<T>;
  fn drain<R>(self, range: R) -> __Iter<T>;
  fn windows(self, n: usize) -> __Iter<Vec<T>>;
  fn chunks(self, n: usize) -> __Iter<Vec<T>>;
  fn as_slice(self) -> Self;
  fn to_vec(self) -> Self;
  fn retain(self, f: fn(T));
  fn sort_by(self, f: fn(T, T));
  fn sort_by_key(self, f: fn(T));
  fn sort_unstable_by(self, f: fn(T, T));
  fn sort_unstable_by_key(self, f: fn(T));
  fn binary_search_by(self, f: fn(T));
}
use {Vec as VecDeque, Vec as HashSet, Vec as BTreeSet, Vec as BinaryHeap, Vec as LinkedList};

struct HashMap<K, V>;
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
impl<K, V> HashMap<K, V> {
  fn new() -> HashMap<K, V>;
  fn len(self) -> usize;
  fn index(self) -> V;
  fn get(self, key: K) -> Option<V>;
  fn get_mut(self, key: K) -> Option<V>;
  fn remove(self, key: K) -> Option<V>;
  fn insert(self, key: K, value: V) -> Option<V>;
  fn entry(self, key: K) -> __Entry<V>;
  fn keys(self) -> __Iter<K>;
  fn values(self) -> __Iter<V>;
  fn values_mut(self) -> __Iter<V>;
  fn into_values(self) -> __Iter<V>;
  fn iter(self) -> __Iter<(K, V)>;
  fn iter_mut(self) -> __Iter<(K, V)>;
  fn retain(self, f: fn(K, V));
}
use {HashMap as BTreeMap, HashMap as IndexMap, HashMap as FxHashMap};
struct __Entry<V>;
impl<V> __Entry<V> {
  fn or_default(self) -> V;
  fn or_insert(self, value: V) -> V;
  fn or_insert_with(self, f: fn()) -> V;
}

struct String;
impl String {
  fn new() -> String;
  fn len(self) -> usize;
  fn as_str(self) -> str;
  fn as_bytes(self) -> Vec<u8>;
  fn trim(self) -> str;
  fn chars(self) -> __Iter<char>;
  fn bytes(self) -> __Iter<u8>;
  fn lines(self) -> __Iter<str>;
  fn split<P>(self, at: P) -> __Iter<str>;
}

fn drop<T>(value: T);
macro_rules! assert {}
use {assert as assert_eq, assert as assert_ne, assert as format, assert as matches, assert as panic,
     assert as print, assert as println, assert as vec, assert as write, assert as writeln};
)";

// Only a macro is found without a path to it.
Spaces SpacesOf(Language /*language*/, SymbolKind kind) {
  return kind == SymbolKind::kMacro ? space::kMacro : 0;
}

}  // namespace

extern constexpr Dialect kRustDialect = {
    .bind = BindWith<RustBinder>,
    .prelude = kPrelude,
    .bodies_are_private = true,
    .has_traits = true,
    .submodule_separator = "::",
    .extensions = Extensions::kByTypeName,
    .spaces_of = SpacesOf,
};

}  // namespace tandem::binding
