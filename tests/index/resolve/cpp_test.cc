#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(CppReferences, FollowNamespacesAndUsing) {
  ExpectReferences(R"(
    //- kit.h
    namespace kit::io { void ^flush(); }
    namespace other { void flush(); }
    //- a.cc
    #include "kit.h"
    namespace io = kit::io;
    namespace kit { void a() { io::[[flush]](); ::other::flush(); } }
    namespace kit { namespace io { void b() { [[flush]](); } } }
    void c() { io::[[flush]](); using namespace kit::io; [[flush]](); }
    void d() { using kit::io::[[flush]]; [[flush]](); std::flush(out); }
    //- b.cc
    namespace { void flush() {} }
    void e() { flush(); }
  )");
}

TEST(CppReferences, FollowReceivers) {
  ExpectReferences(R"(
    //- pets.h
    class KIT_API Cat { public: void ^speak() const; void twice(); };
    struct Dog { void speak(); };
    struct Kitten : public Cat { void cry() { [[speak]](); this->[[speak]](); } };
    template <typename T> struct Box { T* operator->(); T& operator[](int i); T value; };
    template <class T> T* Find(T seed);
    using Cats = std::vector<std::unique_ptr<Cat>>;
    struct Pair { Dog dog; Cat cat; };
    //- pets.cc
    #include "pets.h"
    void Cat::speak() const {}
    void Cat::twice() { [[speak]](); }
    void all(Cats& cats, Box<Cat> box, Box<Dog>* dogs, std::map<int, Cat> by_id, Pair pair) {
      for (const auto& cat : cats) cat->[[speak]]();
      for (auto& [id, cat] : by_id) cat.[[speak]]();
      auto [first, second] = pair;
      first.speak(), second.[[speak]]();
      box->[[speak]](), box[0].[[speak]](), dogs->value.speak(), (*dogs)->speak();
      by_id.find(1)->second.[[speak]]();
      if (auto* found = Find(pair.cat)) found->[[speak]](); else found->[[speak]]();
      auto made = std::make_unique<Cat>();
      auto call = [cat = made.get()](Dog& dog) { cat->[[speak]](); dog.speak(); };
      static_cast<Kitten*>(outside())->[[speak]]();
      (new Cat)->[[speak]]();
      outside().[?speak?]();
    }
    template <class T> void any(T pet) { pet.[?speak?](); }
  )");
}

TEST(CppReferences, ChooseAmongOverloads) {
  ExpectReferences(R"(
    //- put.hpp
    struct Slice { Slice(const char* text); };
    struct Key {};
    void ^put(const Slice& text);
    void put(int number);
    void put(Key* key, int times = 1);
    //- a.cc
    #include "put.hpp"
    void a(Slice slice, Key key) {
      [[put]](slice), [[put]]("text"), put(3), put(&key, 2), [?put?](outside());
    }
  )");
}

TEST(CppReferences, FindConstructorsAndInitializers) {
  ExpectReferences(R"(
    //- ring.hpp
    struct Ring { Ring(); ^Ring(int size, int step); };
    struct Big : Ring { Big() : [[Ring]](1, 2) {} };
    //- a.cc
    #include "ring.hpp"
    Ring::Ring(int size, int step) {}
    void a(Ring* given) { Ring plain; [[Ring]] sized(4, 1); given = new [[Ring]]{4, 1}; }
  )");
  ExpectReferences(R"(
    //- ring.hpp
    class Ring { struct Slot; Slot* slot; int ^size GUARDED_BY(lock); Ring(int size); };
    //- ring.cc
    #include "ring.hpp"
    struct Ring::Slot { int size; Ring* ring; };
    Ring::Ring(int size) : [[size]](size) { slot->size = slot->ring->[[size]]; }
  )");
}

TEST(CppReferences, DoubtACallThroughABase) {
  ExpectReferences(R"(
    //- a.cc
    struct Shape { virtual int area() = 0; };
    struct Disc : Shape { int ^area() override { return 3; } };
    struct Field { int area(); };
    int sum(Shape& shape, Disc disc, Field field) {
      return shape.[?area?]() + disc.[[area]]() + field.area();
    }
  )");
}

TEST(CppReferences, LookUpByArguments) {
  ExpectReferences(R"(
    //- a.h
    namespace geo { struct Point {}; void ^show(Point point); }
    void show(int number);
    //- a.cc
    #include "a.h"
    void a(geo::Point point) { [[show]](point); show(1); [?show?](outside()); }
  )");
}

TEST(CppReferences, TellOperatorsFromDeclarations) {
  ExpectReferences(R"(
    //- a.cc
    int ^most;
    #define SCALED factor * [[most]], 1
    int a(int x, int y) {
      if (x < y || y > [[most]]) return ({ x * [[most]]; });
      while (x && [[most]]) x = x<<1 | y>>[[most]];
      { Limit<int>* most = nullptr; use(most); }
      for (Cursor most(x); most;) use(most);
      return f(x * [[most]], x & [[most]]);
    }
  )");
}

TEST(CppReferences, SeeWhatMacrosDeclare) {
  ExpectReferences(R"(
    //- a_test.cc
    struct Db { void ^open(); };
    void open();
    class DbTest : public testing::Test { Db db; };
    TEST_F(DbTest, Opens) {
      db.[[open]]();
      ASSIGN_OR_RETURN(const Db other, Make());
      EXPECT_THROW({ other.[[open]](); open(); }, Error);
    }
  )");
}

}  // namespace
}  // namespace tandem
