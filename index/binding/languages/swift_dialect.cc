// Swift's dialect, and as much of its standard library as types flow through.
#include "index/binding/languages/swift.h"

namespace tandem::binding {
namespace {

// `__Sequence` has a type parameter where the library's protocols have an associated type.
constexpr std::string_view kPrelude = R"(
protocol Error {}
protocol Sequence {}
protocol Collection: Sequence {}
struct __Sequence<Element>: Collection {
  var __element: Element
  var first: Element
  var last: Element
  var count: Int
  var isEmpty: Bool
  var lazy: Self
  subscript(index: Int) -> Element { }
  subscript(range: Range<Int>) -> Self { }
  func first(where test: (Element) -> Bool) -> Element {}
  func last(where test: (Element) -> Bool) -> Element {}
  func firstIndex(where test: (Element) -> Bool) -> Int {}
  func firstIndex(of element: Element) -> Int {}
  func contains(where test: (Element) -> Bool) -> Bool {}
  func contains(_ element: Element) -> Bool {}
  func allSatisfy(_ test: (Element) -> Bool) -> Bool {}
  func forEach(_ body: (Element) -> Void) {}
  func filter(_ test: (Element) -> Bool) -> Self {}
  func map<T>(_ transform: (Element) -> T) -> [T] {}
  func compactMap<T>(_ transform: (Element) -> T) -> [T] {}
  func flatMap<T>(_ transform: (Element) -> [T]) -> [T] {}
  func reduce<T>(_ first: T, _ next: (T, Element) -> T) -> T {}
  func reduce<T>(into first: T, _ next: (T, Element) -> Void) -> T {}
  func sorted() -> [Element] {}
  func sorted(by order: (Element, Element) -> Bool) -> [Element] {}
  func sort(by order: (Element, Element) -> Bool) {}
  func min(by order: (Element, Element) -> Bool) -> Element {}
  func max(by order: (Element, Element) -> Bool) -> Element {}
  func reversed() -> [Element] {}
  func enumerated() -> [(offset: Int, element: Element)] {}
  func dropFirst(_ count: Int = 1) -> Self {}
  func dropLast(_ count: Int = 1) -> Self {}
  func prefix(_ count: Int) -> Self {}
  func suffix(_ count: Int) -> Self {}
  func append(_ element: Element) {}
  func append(contentsOf elements: [Element]) {}
  func insert(_ element: Element, at index: Int = 0) {}
  func remove(at index: Int) -> Element {}
  func removeAll(where test: (Element) -> Bool = nil) {}
  func removeFirst() -> Element {}
  func removeLast() -> Element {}
  func popLast() -> Element {}
}
struct Array<Element>: __Sequence<Element> { init(_ elements: __Sequence<Element>) {} }
struct Set<Element>: __Sequence<Element> { init(_ elements: __Sequence<Element>) {} }
struct Range<Bound>: __Sequence<Bound> {}
struct Dictionary<Key, Value>: __Sequence<(key: Key, value: Value)> {
  var keys: [Key]
  var values: [Value]
  subscript(key: Key) -> Value { }
  subscript(key: Key, default fallback: Value) -> Value { }
  func removeValue(forKey key: Key) -> Value {}
  func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
}
enum Optional<Wrapped> {}
enum Result<Success, Failure> {
  case success(Success)
  case failure(Failure)
  func get() -> Success {}
  func map<T>(_ transform: (Success) -> T) -> Result<T, Failure> {}
  func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure> {}
  func mapError<T>(_ transform: (Failure) -> T) -> Result<Success, T> {}
}
struct String: Collection {
  var count: Int
  var isEmpty: Bool
}
struct Int {}
struct Double {}
struct Bool {}
func XCTAssertEqual<T>(_ a: T, _ b: T, _ message: String = "") {}
func XCTAssertNotEqual<T>(_ a: T, _ b: T, _ message: String = "") {}
func XCTUnwrap<T>(_ value: T, _ message: String = "") -> T {}
func type<T>(of value: T) -> T.Type {}
)";

Spaces SpacesOf(Language /*language*/, SymbolKind kind) {
  const bool is_value = kind == SymbolKind::kFunction || kind == SymbolKind::kVariable ||
                        kind == SymbolKind::kConstant;
  return is_value ? space::kValue : space::kAny;
}

}  // namespace

extern constexpr Dialect kSwiftDialect = {
    .bind = BindWith<SwiftBinder>,
    .prelude = kPrelude,
    .bodies_are_private = true,
    .implicit_receiver = true,
    .overloads = true,
    .has_argument_labels = true,
    .extensions = Extensions::kByTypeName,
    .spaces_of = SpacesOf,
};

}  // namespace tandem::binding
