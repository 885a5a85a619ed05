#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using Parameters = std::vector<Parameter>;

TEST(C, FindsNamesInDeclaratorsOfAnyDepth) {
  ExpectOutline("ptr.c", R"(
    #include <stdlib.h>
    char *«one_star: function»(void) { return malloc(1); }
    char ***«three_stars: function»(void) { return 0; }
    static const char *
    «name_on_next_line: function»(int code)
    {
        return code ? "y" : "}";
    }
    int (*«pick_handler: function»(int which))(int) { return which ? abs : 0; }
    int (*«handler: variable»)(int), «table: variable»[4][2] = {{1, 2}}, *«cursor: variable»;
    int «open: declared function»(const char *path, ...), «close: declared function»(int);
    extern int «errors: declared variable»;
    const int «kLimit: constant» = 4;
    const char *«label: variable», *const «kName: constant» = "n";
    struct page *«first_page: function»(void) { int local; return 0; }
  )");
}

TEST(C, FindsTypesAndMacros) {
  ExpectOutline("types.c", R"(
    #define «MAX_ROWS: macro» 16
    #define «TWICE: macro»(x) ((x) * 2)
    #  define «SWAP: macro»(a, b) /* in place */ \
        do { int t = a; a = b; b = t; } while (0)
    typedef struct { int «w: property of box_t»; } «box_t: struct»;
    typedef int (*«visit_fn: type»)(void *);
    typedef unsigned «row_id: type», *«row_ptr: type»;
    typedef struct «node: struct» { struct node *«next: property of node»; } «node_t: type»;
    union «cell: union» { int «i: property of cell»; float «f: property of cell»; };
    enum «shade: enum» { «LIGHT: enum_member of shade», «DARK: enum_member of shade» = 1 << 2 };
    enum { «ANY: enum_member» };
    struct elsewhere;
    struct «packet: struct» {
        unsigned «flag: property of packet» : 1, : 7;
        union { int «code: property of packet»; };
        struct { int «x: property of packet.at»; } «at: property of packet»;
        void (*«release: property of packet»)(struct packet *);
        int «class: property of packet», «new: property of packet»;
    };
    void «sort: function»(void) {
        struct «span: struct of sort» { int «low: property of sort.span»; } spans[2];
        struct { int unnamed; } local;
    }
  )");
}

TEST(C, SurvivesBracesSplitByConditionals) {
  ExpectOutline("split.c", R"(
    int «check_level: function»(int v) {
    #ifdef STRICT
        if (v > 1) {
    #else
        if (v > 9) {
    #endif
            return 1;
        }
    #ifdef LENIENT
        else if (v) { return 2; }
    #endif
        return 0;
    }
    int «after_split: function»(void) { return 2; }
  )");
  ExpectOutline("sig.cpp", R"(
    #ifdef WIDE
    long «measure: function»(long a, long b) {
    #else
    long measure(long a) {
    #endif
        return a;
    }
    int «first_after: function»() { return 1; }
    struct «SecondAfter: struct» { int «v: property of SecondAfter»; };
  )");
}

TEST(C, ReadsEveryBranchThatCanBeBuilt) {
  ExpectOutline("branches.h", R"(
    #if defined(SMP)
    #define «CPUS: macro» 8
    void «lock: declared function»(void);
    #elif 0
    #define NEVER 1
    it's not even code (
    #else
    #define «CPUS: macro» 1
    static inline void «lock: function»(void) {}
    #endif
  )");
}

TEST(C, IgnoresLoopMacrosAndLinkageBlocks) {
  ExpectOutline("walk.h", R"(
    #include "each.h"
    #ifdef __cplusplus
    extern "C" {
    #endif
    static inline int «count_all: function»(int *xs) {
        int n = 0;
        FOR_EACH(xs) {
            n++;
        }
        return n;
    }
    #ifdef __cplusplus
    }
    #endif
  )");
}

TEST(C, TellsNamesFromTheMacrosAroundThem) {
  ExpectOutline("driver.c", R"(
    static int __init «probe: function»(void) { return 0; }
    module_init(probe);
    EXPORT_SYMBOL(probe)
    static DEFINE_MUTEX(table_lock);
    static __printf(1, 2) void «__report: function»(const char __user *format, ...) __releases(x) {}
    static u32 «ticks: variable» __read_mostly __aligned(8) = 1;
    __u32 «__reserved: variable»;
    struct __attribute__((packed)) «header: struct» { u8 «tag: property of header»; } __packed;
    PyAPI_FUNC(int) «Py_Start: declared function»(void);
    DWORD WINAPI «Worker: declared function»(LPVOID data);
    typedef BOOL (CALLBACK *«ENUMPROC: type»)(HWND);
    int «CRC32: function»(int seed) { return seed; }
    «SYSCALL_DEFINE1(close, int, fd): function» { return 0; }
  )");
}

TEST(C, ReadsOldStyleDefinitions) {
  ExpectOutline("old.c", R"(
    int «add: function»(a, b)
        int a;
        char *b;
    { return a; }
    «main: function»() { return 0; }
  )");
}

TEST(C, KeepsWhatSurroundsAHalfTypedFunction) {
  ExpectOutlineOfBroken("typing.c", R"(
    int «before: function»(void) { return 1; }

    int «heading: declared function»(int a,

    int «body: function»(int a) {
        if (a) {
            printf("%d

    int «after: function»(void) { return 2; }
  )");
}

TEST(C, ListsIncludes) {
  EXPECT_THAT(ImportsOf("a.c", R"(
    #include <sys/stat.h>
    #  include "b.h"  // Local.
    #include COMPUTED
    /* #include "c.h" */
  )"),
              ElementsAre("sys/stat.h", "b.h"));
}

TEST(C, DescribesDefinitions) {
  constexpr std::string_view kSource = R"(
    /**
     * Finds a key.
     *   Indented.
     */
    API const char *find(const struct map *m, /* never null */
                         int (*cmp)(int), char key[8], unsigned int)
    {
    }
    // Unrelated.

    typedef struct { int w; } box_t;
    #define MIN(a, b) \
        ((a) < (b) ? (a) : (b))
  )";
  const Described find = Describe("a.c", kSource, "find");
  EXPECT_EQ(
      find.signature,
      "API const char *find(const struct map *m, int (*cmp)(int), char key[8], unsigned int)");
  EXPECT_EQ(find.doc, "Finds a key.\n  Indented.");
  EXPECT_EQ(find.type, "const char *");
  EXPECT_EQ(find.parameters, (Parameters{{"m", "const struct map *"},
                                         {"cmp", "int (*)(int)"},
                                         {"key", "char[8]"},
                                         {"", "unsigned int"}}));
  EXPECT_EQ(Describe("a.c", kSource, "box_t").signature, "typedef struct {…} box_t");
  EXPECT_EQ(Describe("a.c", kSource, "box_t").doc, "");
  EXPECT_EQ(Describe("a.c", kSource, "MIN").signature, "#define MIN(a, b)");
  EXPECT_EQ(Describe("a.c", kSource, "MIN").parameters, (Parameters{{"a"}, {"b"}}));
}

TEST(Cpp, NeverTakesAnExportMacroForAName) {
  ExpectOutline("widget.hpp", R"(
    #include "api.h"
    struct «Base: struct» {};
    class KIT_API «Widget: class» : public Base {
    public:
        int «width: method of Widget»() const { return 1; }
    };
    struct KIT_API «Size: struct» { int «w: property of Size»; };
    class KIT_API Later;
    KIT_API int «widget_count: function»() { return 0; }
    class DLL ABSL_DEPRECATED("old") «Legacy: class» final {};
  )");
}

TEST(Cpp, SurvivesAnnotationsAndMacrosBetweenDeclarations) {
  ExpectOutline("cache.h", R"(
    namespace «absl: namespace» {
    ABSL_NAMESPACE_BEGIN
    class «Cache: class of absl» : public QObject {
      Q_OBJECT
      Q_PROPERTY(int size READ size)
     public slots:
      MUST_USE Status «Load: declared method of absl.Cache»() LOCKS_EXCLUDED(mu_);
     signals:
      [[nodiscard]] int «size: method of absl.Cache»() const noexcept { return 0; }
     private:
      DISALLOW_COPY(Cache);
      Map<K, V> «items_: property of absl.Cache» GUARDED_BY(mu_);
      int «hits_: property of absl.Cache» GUARDED_BY(mu_) = 0;
    };
    ABSL_NAMESPACE_END
    }
    «TEST(Cache, Loads): function» { EXPECT_TRUE(true); }
  )");
}

TEST(Cpp, FindsTheOwnersOfDefinitionsOutOfLine) {
  ExpectOutline("shelf.cpp", R"(
    #include "shelf.h"
    namespace store::«inner: namespace of store» {
    const int& Shelf::«top: method of store.inner.Shelf»() const { return top_; }
    Shelf* Shelf::«self: method of store.inner.Shelf»() { return this; }
    int Shelf::Slot::«depth: method of store.inner.Shelf.Slot»() { return 2; }
    template <class T> T&& Crate<T>::«take: method of store.inner.Crate»() { return static_cast<T&&>(item_); }
    auto «trailing: function of store.inner»() -> int { return 0; }
    }
    Shelf::«Shelf: method of Shelf»(int n) : top_(n), items_{1, 2} {}
    Shelf::«~Shelf: method of Shelf»() = default;
    bool Shelf::«operator<: method of Shelf»(const Shelf&) const { return true; }
    int Shelf::«count: property of Shelf» = 0;
    struct Shelf::«Slot: struct of Shelf» {};
    std::string «greeting: variable»("hello");
  )");
}

TEST(Cpp, IsRecognisedInAHeaderNamedLikeC) {
  ExpectOutline("stack.h", R"(
    #pragma once
    class Elsewhere;
    namespace «kit: namespace» {
    template <typename T> concept «Sized: type of kit» = requires(T t) { t.size(); };
    template <typename T>
    class «Stack: class of kit» {
        friend class Inspector;
        friend bool «operator==: function of kit»(Stack, Stack) { return true; }
    public:
        bool «empty: method of kit.Stack»() const { return true; }
    };
    enum class «Mode: enum of kit» : char { «A: enum_member of kit.Mode», «B: enum_member of kit.Mode» };
    using «IntStack: type of kit» = Stack<int>;
    using std::swap;
    extern template class Stack<int>;
    static_assert(sizeof(IntStack) > 0);
    }
  )");
}

TEST(Cpp, KeepsOverloadsAndNamesMembersAsWritten) {
  ExpectOutline("vec.cc", R"(
    template <class T, int N = (1 > 0)>
      requires std::integral<T> && (N > 0)
    struct «Vec: struct» {
      explicit «Vec: declared method of Vec»(int size);
      «Vec: method of Vec»(const Vec&) = delete;
      virtual «~Vec: method of Vec»() {}
      T& «operator[]: declared method of Vec»(int i);
      void «operator(): declared method of Vec»() const;
      explicit «operator bool: method of Vec»() const { return true; }
      void «Print: declared method of Vec»(int v);
      virtual void «Print: declared method of Vec»(std::pair<int, T> v) = 0;
      static constexpr int «kSize: property of Vec»{N};
      std::function<void(int)> «on_change: property of Vec» = [](int) {};
      void (Vec::*«callback: property of Vec»)();
      typedef typename T::type «type: type of Vec»;
    };
    template <> struct «Vec: struct»<bool> {};
    Vec(int) -> Vec<int>;
    namespace «fs: namespace» = std::filesystem;
    const char* «kRaw: variable» = R"x(void not_code() { )x";
    void (*«on_exit: variable»)();
    int (&«Row: declared function»())[3];
    import std;
    constexpr int «kMillion: constant» = 1'000'000;
  )");
}

TEST(Cpp, KeepsTheMembersAfterAHalfTypedOne) {
  ExpectOutlineOfBroken("typing.cc", R"(
    namespace «app: namespace» {
    class «Form: class of app» : public Widget,
                 private Observer {
     public:
      void «Submit: method of app.Form»() {
        Send(fields_.
      int «size: declared method of app.Form»()
      void «Clear: declared method of app.Form»();
    };
    void «After: function of app»() {}
    }
  )");
}

TEST(Cpp, KnowsWhatIsVisible) {
  EXPECT_THAT(AccessOf("a.cc", R"(
    class A { int a; protected: int b; public: int c; };
    struct B { int d; private: int e; };
    static void hidden();
    namespace { int unnamed; }
  )"),
              ElementsAre("exported A", "private a", "protected b", "public c", "exported B",
                          "public d", "private e", "private hidden", "private unnamed"));
}

TEST(Cpp, DescribesDefinitions) {
  constexpr std::string_view kSource = R"(
    /// Makes a box.
    /// Never fails.
    template <class T>
    Box<T>::Box(std::map<int, T> items, int n = Max(1, 2)) : n_(n) {}
    auto Size() -> std::pair<int, int>;
    struct Point : Base {};
  )";
  const Described box = Describe("a.cc", kSource, "Box");
  EXPECT_EQ(box.signature,
            "template <class T> Box<T>::Box(std::map<int, T> items, int n = Max(1, 2))");
  EXPECT_EQ(box.doc, "Makes a box.\nNever fails.");
  EXPECT_EQ(box.parameters, (Parameters{{"items", "std::map<int, T>"}, {"n", "int"}}));
  EXPECT_EQ(Describe("a.cc", kSource, "Size").type, "std::pair<int, int>");
  EXPECT_EQ(Describe("a.cc", kSource, "Point").signature, "struct Point : Base");
  EXPECT_EQ(Describe("a.cc", kSource, "Point").extent, "struct Point : Base {};");
}

TEST(Cpp, ReadsPastALoopWhoseConditionDeclares) {
  ExpectOutline("walk.cc", R"(
    void «walk: function»() {
      for (const Node* at = first; const Node* next = at->Next(); at = next) {
        const int local = 1;
      }
    }
  )");
}

TEST(Cpp, FilesAFriendWithABodyUnderTheNamespace) {
  ExpectOutline("vec.cc", R"(
    namespace «geo: namespace» {
    class «Vec: class of geo» {
      friend void «swap: function of geo»(Vec&, Vec&) noexcept {}
      friend void elsewhere(Vec&);
      friend class Other;
      template <class T> constexpr friend T «as: function of geo»(Vec v) { return v.x; }
      friend auto «operator<=>: function of geo»(Vec, Vec) = default;
      struct «Part: struct of geo.Vec» { friend Vec* «whole: function of geo»(Part) { return 0; } };
      int «x: property of geo.Vec»;
    };
    }
  )");
  EXPECT_THAT(AccessOf("a.cc", "class A { friend void f(A) {} int x; };"),
              testing::ElementsAre("exported A", "exported f", "private x"));
  EXPECT_EQ(Describe("a.cc", "class A { friend int f(A) {} };", "f").signature, "friend int f(A)");
}

TEST(Cpp, ReadsTheNameOfAComMethodFromItsMacro) {
  ExpectOutline("com.cc", R"(
    class «Sink: class» {
      STDMETHOD(«Flush: declared method of Sink»)(int level) override;
      STDMETHOD_(const Item&, «Top: method of Sink»)
      (bool peek, int depth) const { return top_; }
    };
  )");
}

}  // namespace
}  // namespace tandem
