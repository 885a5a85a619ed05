#include "index/syntax/syntax_tree.h"
#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(Swift, FindsEveryKindOfMember) {
  ExpectOutline("Pen.swift", R"(
    @MainActor
    public final class «Pen: class»<T>: Tool where T: Ink {
        nonisolated(unsafe) static let «shared: property of Pen» = Pen()
        var «x: property of Pen» = 0, «y: property of Pen»: Int = 1
        @Published public private(set) var «width: property of Pen» = 2 { didSet { redraw() } }
        class var `«default: property of Pen»`: Pen { let local = 1; return shared }
        required «init: method of Pen»?(ink: T) throws(Dry) {}
        «deinit: method of Pen» { close() }
        «subscript: method of Pen»(i: Int) -> T { get { ink } set { } }
        override class func «make: method of Pen»() -> Self {
            func «step: function of Pen.make»() {}
            if let a = b, case .some = c { return a }
        }
        static func «<=: method of Pen»(a: Pen, b: Pen) -> Bool { true }
    }
  )");
}

TEST(Swift, FindsEveryKindOfType) {
  ExpectOutline("Kinds.swift", R"(
    indirect enum «Tree: enum» {
        case «leaf: enum_member of Tree», «node: enum_member of Tree»(Tree, right: Tree)
        struct «Path: struct of Tree» { let «steps: property of Tree.Path»: [Int] }
    }
    protocol «Store: interface»: AnyObject {
        associatedtype «Key: type of Store»: Hashable
        var «count: property of Store»: Int { get set }
        func «load: method of Store»(_ key: Key) async throws -> Data
        «init: method of Store»()
    }
    actor «Counter: class» {}
    extension Tree.«Path: impl of Tree»: Equatable { func «reversed: method of Tree.Path»() {} }
    typealias «Done: type» = (Int) -> Void
    let («low: constant», «high: constant») = (1, 9)
    var «total: variable» = 0
    print(total)
    macro «trace: macro»(_ value: Int) = #externalMacro(module: "A", type: "B")
    precedencegroup «Piping: type» { associativity: left }
    infix operator |>: Piping
    func «|>: function»(a: Int, f: (Int) -> Int) -> Int { f(a) }
  )");
}

TEST(Swift, ReadsEachBranchOfAConditional) {
  ExpectOutline("Port.swift", R"(
    struct «Port: struct» {
        #if os(iOS)
        func «open: method of Port»() {}
        #else
        func «open: method of Port»(path: String) {}
        #endif
    }
    #Preview { Port() }
  )");
}

TEST(Swift, ReadsOnlyInterpolationsAsCode) {
  ExpectOutline("Text.swift", R"swift(
    let «n: constant» = 1
    let «a: constant» = "} n \(f("n)", n)) \" n"
    let «b: constant» = #"} " \(n) \#(n)"#
    let «c: constant» = """
        func fake() { "" \(n)
        """
    let «d: constant» = #/ "{n /#
    let «e: constant» = /"n\{/
    func «last: function»() { _ = list.reduce(1, /) }
  )swift");
  EXPECT_THAT(*FindNameLexically(Language::kSwift, R"x("n \(n)" + #"\(n)"# + `n`)x", "n"),
              ElementsAre(5, 23));
}

TEST(Swift, KeepsWhatSurroundsAHalfTypedMember) {
  ExpectOutlineOfBroken("Draft.swift", R"(
    class «Draft: class» {
        func «first: method of Draft»() {
            if ready { call(
        }
        let «count: property of Draft» =
        private func «half: method of Draft»(a: Int,
        var
        overri
        #stub(1)
        func «last: method of Draft»() { "open }
    }
    struct «After: struct» {}
  )");
}

TEST(Swift, ReadsImports) {
  EXPECT_THAT(ImportsOf("A.swift", R"(
    import Foundation
    @testable import Shop.Core
    @_exported import Till
    import struct Shapes.Circle
  )"),
              ElementsAre("Foundation", "Shop.Core", "export Till", "Shapes: Circle"));
}

TEST(Swift, DescribesAFunction) {
  const Described function = Describe("A.swift", R"(
    /// Loads them.
    @available(iOS 15, *)
    public func load<T>(_ ids: [Int: T], then done: @escaping (T, Int) -> Void = { _, _ in })
        async throws -> [T] where T: Sendable { [] }
  )",
                                      "load");
  EXPECT_THAT(function.signature, testing::AllOf(testing::StartsWith("public func load<T>(_ ids"),
                                                 testing::EndsWith("T: Sendable")));
  EXPECT_EQ(function.doc, "Loads them.");
  EXPECT_EQ(function.type, "[T]");
  EXPECT_EQ(function.parameters,
            (Parameters{{"ids", "[Int: T]"}, {"done", "@escaping (T, Int) -> Void"}}));
  EXPECT_THAT(function.extent, testing::StartsWith("@available"));
  EXPECT_EQ(Describe("A.swift", "enum E { case a(Int, b: Bool) }", "a").parameters,
            (Parameters{{"", "Int"}, {"b", "Bool"}}));
}

TEST(Swift, TakesTheAccessOfMembersFromTheirExtension) {
  EXPECT_THAT(AccessOf("A.swift", R"(
    struct A { private(set) var b = 0; fileprivate func c() {} }
    private extension A { func d() {} }
  )"),
              ElementsAre("exported A", "public b", "private c", "public A", "private d"));
}

}  // namespace
}  // namespace tandem
