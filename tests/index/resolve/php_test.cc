#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(PhpReferences, FollowNamespacesAndEveryFormOfUse) {
  ExpectReferences(R"(
    //- Cart.php
    <?php namespace Shop\Model;
    class ^Cart {}
    function f([[Cart]] $Cart): ?namespace\[[Cart]] { return new [[Cart]](Cart(), Cart); }
    //- a.php
    <?php namespace App;
    use Shop\Model\[[Cart]];
    use Shop\Model\{Item, [[Cart]] as [[Basket]]};
    use Shop\Model as M;
    class Big extends [[Basket]] {}
    echo [[Cart]]::class, $x instanceof M\[[Cart]], \Shop\Model\[[Cart]]::make();
    //- b.php
    <?php namespace App;
    use Vendor\Cart;
    new Cart(new \Cart, new Cart\Line);
  )");
}

TEST(PhpReferences, FallBackOnGlobalFunctions) {
  ExpectReferences(R"(
    //- helpers.php
    <?php function ^total() {}
    //- a.php
    <?php
    namespace A { [[total]](); $total = $x->total(); }
    namespace B { function total() {} total(); \[[total]](); }
    namespace C { use function B\total; total(); }
  )");
}

TEST(PhpReferences, FollowTheTypesOfReceivers) {
  ExpectReferences(R"(
    //- pets.php
    <?php
    class Cat { function ^speak() {} static function make(): static {} }
    class Dog { public $speak; function speak() {} }
    //- home.php
    <?php
    class Home {
      private $stray;
      /** @var Cat[] */
      private array $all;
      function __construct(private Cat $cat, public ?Dog $dog) { $this->stray = new Cat; }
      function f(Dog $dog, $pet) {
        $this->cat->[[speak]]($this->dog?->speak(), $this->stray->[[speak]](), $pet->speak);
        foreach ($this->all as $each) $each->[[speak]]();
        $pet->[?speak?]();
        if ($pet instanceof Dog) $pet->speak();
        $g = function (Cat $cat) use ($dog) { $cat->[[speak]]($dog->speak()); };
        $dog = Cat::make();
        return fn() => Cat::make()->[[speak]]();
      }
      function g(Dog $pet) {
        $pet = Cat::make();
        $pet->[[speak]]();
      }
    }
  )");
}

TEST(PhpReferences, FollowTraitsAndParents) {
  ExpectReferences(R"(
    //- a.php
    <?php
    trait Logs { function ^log() {} }
    class Base { function log() {} }
    class Job extends Base {
      use Logs { [[log]] as [[note]]; }
      function f() { $this->[[log]](self::[[log]](), static::[[log]](), parent::log(), $this->[[note]]()); }
    }
  )");
}

TEST(PhpReferences, MayReachAnImplementation) {
  ExpectReferences(R"(
    //- a.php
    <?php
    interface Pet { function speak(); }
    class Cat implements Pet { function ^speak() {} }
    function f(Pet $pet, \Vendor\Radio $radio) { $pet->[?speak?](); $radio->speak(\speak()); }
  )");
}

TEST(PhpReferences, TellPropertiesFromVariablesAndMethods) {
  ExpectReferences(R"(
    //- a.php
    <?php
    class Cat {
      function __construct(public string $^name) { echo $name; }
      function name($name) { $this->[[name]] = "$name {$this->[[name]]}"; $this->name(name: 1); }
    }
  )");
}

TEST(PhpReferences, FindCallsOfAConstructor) {
  ExpectReferences(R"(
    //- Cat.php
    <?php class Cat { function ^__construct() {} }
    //- a.php
    <?php
    class Kitten extends Cat { function __construct() { parent::[[__construct]](); } }
    function f(Cat $cat) { return new [[Cat]](); }
  )");
}

TEST(PhpReferences, KeepACallThatIsStillBeingTyped) {
  ExpectReferences(R"(
    //- a.php
    <?php function ^total() {}
    //- b.php
    <?php $sum = [?total?](
  )");
}

TEST(PhpReferences, FindGlobalsOnlyWhereTheyAreDeclared) {
  ExpectReferences(R"(
    //- a.php
    <?php
    $^config = 1;
    function f() { global $[[config]]; return $[[config]]; }
    function g() { return $config; }
    //- view.php
    <?php echo $[?config?];
  )");
}

}  // namespace
}  // namespace tandem
