#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(GoReferences, CrossFilesAndPackages) {
  ExpectReferences(R"(
    //- go.mod
    module example.com/shop
    //- cart/cart.go
    package cart
    func ^New() {}
    //- cart/more.go
    package cart
    var factory = [[New]] // New
    func f(New int) int { return New }
    //- cart/cart_test.go
    package cart_test
    import . "example.com/shop/cart"
    var _ = [[New]]
    //- main.go
    package main
    import ("errors"; basket "example.com/shop/cart")
    func New() {}
    func main() { basket.[[New]](); errors.New("New"); New() }
  )");
}

TEST(GoReferences, FollowTheTypesOfReceivers) {
  ExpectReferences(R"(
    //- types.go
    package pets
    type Cat struct{}
    type Dog struct{}
    type Kitten struct{ *Cat }
    type Box[T any] struct{ item T }
    func (b Box[E]) Get() (E, error) { return b.item, nil }
    func (Dog) Speak() {}
    //- speak.go
    package pets
    func (c *Cat) ^Speak() {}
    func f(cats map[string][]*Cat, box Box[Dog], thing any) {
      for _, cat := range cats["a"] { cat.[[Speak]]() }
      dog, _ := box.Get()
      dog.Speak()
      Kitten{}.[[Speak]]()
      switch pet := thing.(type) {
      case *Cat: pet.[[Speak]]()
      case Dog: pet.Speak()
      }
      missing().[?Speak?]()
    }
  )");
}

TEST(GoReferences, GoToWhatIsEmbeddedLeastDeeply) {
  ExpectReferences(R"(
    //- a.go
    package a
    type Far struct{ ID int }
    type Wrap struct{ *Far }
    type Near struct{ ^ID int }
    type Both struct{ Wrap; Near }
    var _, _ = Both{}.[[ID]], Wrap{}.ID
  )");
}

TEST(GoReferences, IncludeCallsThroughAnInterfaceThatTheTypeSatisfies) {
  ExpectReferences(R"(
    //- a.go
    package pets
    import "io"
    type Cat struct{}
    func (Cat) ^Close() error { return nil }
    type Closer interface{ Close() error }
    type Gate interface{ Close(force bool) error }
    func f(closer Closer, gate Gate, outside io.Closer) {
      closer.[[Close]]()
      gate.Close(true)
      outside.[?Close?]()
    }
  )");
}

TEST(GoReferences, TellAFieldsKeyFromAMapsKey) {
  ExpectReferences(R"(
    //- a.go
    package pets
    type Cat struct{ ^name string }
    const name = "x"
    var cats = []Cat{{[[name]]: name}}
    var names = map[string]int{name: 1}
  )");
  ExpectReferences(R"(
    //- a.go
    package pets
    type Cat struct{ name string }
    type Names map[string]int
    const ^name = "x"
    var cats = []Cat{{name: [[name]]}}
    var names = Names{[[name]]: 1}
  )");
}

}  // namespace
}  // namespace tandem
