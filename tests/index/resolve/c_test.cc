#include <random>

#include "index/binding/bind.h"
#include "protocol/base/strings.h"
#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(CReferences, TellTagsFromOrdinaryNames) {
  ExpectReferences(R"(
    //- stat.h
    struct stat;
    int stat(struct stat* out);
    //- stat.c
    #include "stat.h"
    struct stat { int size; };
    int ^stat(struct stat* out) { return sizeof(struct stat); }
    //- main.c
    #include "stat.h"
    int run(struct stat* info) { return [[stat]](info); }
    int shadow(int (*stat)(void)) { goto stat; stat: return stat(); }
  )");
  ExpectReferences(R"(
    //- parser.h
    typedef struct [[Parser]] Parser;
    Parser* make(void);
    //- parser.c
    #include "parser.h"
    struct ^Parser { struct [[Parser]]* next; };
    Parser* make(void) { return 0; }
  )");
}

TEST(CReferences, KeepAStaticToItsTranslationUnit) {
  ExpectReferences(R"(
    //- a.c
    static int probe(void);
    #include "glue.h"
    static int ^probe(void) { return 1; }
    struct driver a = {.probe = [[probe]]};
    //- glue.h
    #define RUN() [?probe?]()
    //- b.c
    static int probe(void) { return 2; }
    int b(void) { return probe(); }
    //- c.c
    int c(void) { return probe(); }
    //- all.c
    #include "a.c"
    int all(void) { return [[probe]](); }
  )");
}

TEST(CReferences, LetOnePrototypeServeSeveralBodies) {
  ExpectReferences(R"(
    //- include/cpu.h
    void halt(void);
    //- arm/cpu.c
    #include <cpu.h>
    void halt(void) {}
    //- x86/cpu.c
    #include <cpu.h>
    void ^halt(void) {}
    //- main.c
    #include <cpu.h>
    void stop(void) { [[halt]](); }
    //- tool/tool.h
    void halt(void);
    //- tool/tool.c
    #include "tool.h"
    void halt(void) {}
    //- tool/main.c
    #include "tool.h"
    int main(void) { halt(); }
  )");
  ExpectReferences(R"(
    //- include/cpu.h
    void halt(void);
    //- arm/cpu.c
    #include <cpu.h>
    void halt(void) {}
    //- x86/cpu.c
    void ^halt(void) {}
    //- main.c
    #include <cpu.h>
    void stop(void) { [?halt?](); }
  )");
}

TEST(CReferences, TakeAPrototypeForAllItsBodies) {
  ExpectReferences(R"(
    //- cpu.h
    void ^halt(void);
    //- cpu.c
    #include "cpu.h"
    #ifdef ARM
    void halt(void) {}
    #else
    void halt(void) {}
    #endif
    void again(void) { [[halt]](); }
    //- main.c
    #include "cpu.h"
    void stop(void) { [[halt]](); }
  )");
}

TEST(CReferences, DoubtAHeaderThatTheBuildChooses) {
  ExpectReferences(R"(
    //- arch/arm/include/asm/io.h
    #define barrier() dsb()
    //- arch/x86/include/asm/io.h
    #define ^barrier() mfence()
    //- arch/arm/boot.c
    #include <asm/io.h>
    void boot(void) { barrier(); }
    //- arch/x86/boot.c
    #include <asm/io.h>
    void boot(void) { [[barrier]](); }
    //- drivers/disk.c
    #include <asm/io.h>
    void flush(void) { [?barrier?](); }
  )");
}

TEST(CReferences, FollowTheTypesOfFields) {
  ExpectReferences(R"(
    //- node.h
    typedef struct node { union { int ^size; long raw; }; struct node* next; } node_t, *node_ptr;
    struct other { int size; };
    typedef struct { node_t nodes[4]; struct node* (*pick)(int); } pool;
    extern node_t __aligned(8) root;
    //- use.c
    #include "node.h"
    static pool pools[] = {[1] = {.nodes = {{.[[size]] = 1}}, .nodes[2].[[size]] = 2}};
    static struct other one = {.size = 1};
    int sum(node_ptr a, struct other* b, pool p, void* raw, int size) {
      node_t x, *y = &x;
      for (struct node* n = a; n; n = n->next) size += n->next->[[size]] * b->size;
      typeof(*y) copy = (node_t){.[[size]] = size};
      return p.pick(1)->[[size]] + ((struct node*)raw)->[[size]] + (*y).[[size]] + copy.[[size]] +
             root.[[size]] + (y + 1)->[[size]] + outside()->[?size?];
    }
  )");
}

TEST(CReferences, FindFieldsInMacros) {
  ExpectReferences(R"(
    //- item.h
    struct item { struct list ^link; };
    struct other { struct list link; };
    #define to_item(p) container_of(p, struct item, [[link]])
    #define LINK_OF(x) ((x)->[?link?])
    #define GET(x, link) ((x)->link)
    #define GET_AGAIN(x, field) GET(x, field)
    #define TWICE(x) ((x) + (x))
    //- use.c
    #include "item.h"
    void walk(struct list* link, struct item* item, struct other* other) {
      list_for_each_entry(item, link, [[link]]) { use(&to_item(link)->[[link]]); }
      list_for_each_entry(other, link, link) use(offsetof(struct other, link));
      { LIST_HEAD(link); use(list_entry(&link, other_t, [?link?])); }
      use(GET_AGAIN(item, [?link?]), TWICE(link));
    }
  )");
}

TEST(CReferences, FindMacros) {
  ExpectReferences(R"(
    //- limit.h
    #ifndef [[LIMIT]]
    #define ^LIMIT 4
    #endif
    #define DOUBLE ([[LIMIT]] * 2)
    #define OWN(LIMIT) LIMIT
    #define JOINED(x) LIMIT##x
    //- a.c
    #include "limit.h"
    #if defined([[LIMIT]])
    enum { kMost = [[LIMIT]] };
    #endif
    int table(char text[ [[LIMIT]] ]) { switch (0) { case [[LIMIT]]: return 1; } }
    //- b.c
    #define LIMIT 8
    int b = LIMIT;
  )");
}

TEST(CReferences, ReadBothBranchesOfAConditional) {
  ExpectReferences(R"(
    //- trace.h
    #ifdef TRACING
    void trace(int level);
    #else
    static inline void ^trace(int level) {}
    #endif
    //- a.c
    #include "trace.h"
    int old(trace) int trace; { return trace; }
    void a(void) {
    #ifdef LOUD
      [[trace]](2);
    #else
      [[trace]](1);
    #endif
    }
  )");
}

TEST(CReferences, SeeConstantsOutsideTheirEnum) {
  ExpectReferences(R"(
    //- state.h
    struct machine { enum state { ^IDLE, BUSY = [[IDLE]] + 1 } state; };
    //- a.c
    #include "state.h"
    int a = [[IDLE]];
    //- b.c
    enum { IDLE };
    int b = IDLE;
  )");
}

TEST(CReferences, RecoverAfterAnyText) {
  const std::vector<std::string_view> tokens = Split(
      "( ) [ ] { } < > :: ; , . -> * & = : ? ~ # ## x y MACRO 1 \"s\" int struct enum class "
      "template "
      "typename namespace using operator typedef if else for case return new sizeof typeof auto "
      "friend requires catch container_of TEST_F \n \n#define \n#if \n#endif",
      ' ');
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text = "int before;\n";
    for (int i = 0; i < 60; ++i)
      text.append(tokens[random() % tokens.size()]).append(random() % 4 == 0 ? "" : " ");
    text += "\n#define AFTER before\n";
    const auto bound =
        binding::Bind(round % 2 == 0 ? Language::kC : Language::kCpp, text, {}, Cancellation());
    ASSERT_TRUE(bound.ok()) << text;
    EXPECT_NE((*bound)->DeclarationAt(text.find("before")), nullptr) << text;
    EXPECT_NE((*bound)->UseAt(text.rfind("before")).value_or(binding::kUnknown), binding::kUnknown)
        << text;
  }
}

TEST(CReferences, SurviveDeepNesting) {
  ExpectReferences("//- a.c\nint ^depth;\nint f(void) { return " + std::string(20'000, '(') +
                   "[?depth?]" + std::string(20'000, ')') +
                   "; }\nint g(void) { return [[depth]]; }");
}

}  // namespace
}  // namespace tandem
