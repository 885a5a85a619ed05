#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(RubyReferences, LookConstantsUpLexicallyAndThenInAncestors) {
  ExpectReferences(R"(
    //- shop.rb
    module Shop
      class Base
        class ^Error; end
      end
    end
    class Error; end
    //- cart.rb
    module Shop
      class Cart < Base
        def f = [[Error]].new(::Error)
      end
    end
    module Bank
      Error = 1
      class Till < Shop::Base
        def f = Error
      end
    end
    p Shop::Base::[[Error]], Shop::Cart::[[Error]], Error, thing::[?Error?]
  )");
}

TEST(RubyReferences, JoinReopenedClasses) {
  ExpectReferences(R"(
    //- a.rb
    module Pets
      class Cat
        def greet = [[speak]]
      end
    end
    //- b.rb
    class Pets::Cat
      def ^speak; end
    end
    class Cat
      def speak; end
    end
    //- c.rb
    Pets::Cat.new.[[speak]]
    Cat.new.speak
    "text".speak
    pet.[?speak?]
  )");
}

TEST(RubyReferences, FollowMixins) {
  ExpectReferences(R"(
    //- a.rb
    module Logs
      def ^log; end
    end
    class Base
      def log; end
      def self.log; end
    end
    class Job < Base
      include Logs
      def f = [[log]]
      def self.f = log
    end
    class Task < Base
      extend Logs
      [[log]] 1
      def f = log
    end
    class Step
      prepend Logs
      def log; end
    end
    Step.new.[[log]]
  )");
}

TEST(RubyReferences, TellSingletonMethodsFromInstanceMethods) {
  ExpectReferences(R"(
    //- a.rb
    class Cat
      class << self
        def ^find; end
        def first = [[find]]
      end
      def find = self.class.[[find]]
      def other = find
    end
    Cat.[[find]]
    Cat.new.find
  )");
}

TEST(RubyReferences, TakeABareWordForALocalOnlyOnceItIsAssigned) {
  ExpectReferences(R"(
    //- a.rb
    class Cart
      before_save :[?total?]
      def ^total; end
      def total?; end
      def f(items)
        items.each { |total| p total }
        p [[total]], total?, total: items.map(&:[?total?])
        total = 1
        p total, [[total]](), self.[[total]]
      end
      private :[[total]]
    end
  )");
}

TEST(RubyReferences, FollowEvidentTypes) {
  ExpectReferences(R"(
    //- a.rb
    class Cat
      def ^hungry?; end
    end
    class Dog
      def hungry?; end
    end
    class Home
      attr_reader :cat
      attr_accessor :guest
      def initialize
        @cat = Cat.new
        @guest = Dog.new
      end
      def dog = @dog ||= Dog.new
      def f(pet)
        p @cat.[[hungry?]], cat.[[hungry?]], dog.hungry?, guest.[?hungry??]
        pet.hungry? if pet.is_a?(Dog)
        case pet
        when Cat then pet.[[hungry?]]
        end
      end
    end
  )");
}

TEST(RubyReferences, FindReadersAndWritersOfAnAttribute) {
  ExpectReferences(R"(
    //- a.rb
    class Cat
      attr_accessor :^age
      def f(age)
        self.[[age]] = age
        self.[[age]] += 1
      end
    end
    Cat.new.[[age]]
  )");
}

TEST(RubyReferences, TellAWriterFromItsReader) {
  ExpectReferences(R"(
    //- a.rb
    class Cat
      def age; end
      def ^age=(years); end
    end
    Cat.new.[[age]] = Cat.new.age
    pet.[?age?] = pet.age
  )");
}

TEST(RubyReferences, FindNewAndSuper) {
  ExpectReferences(R"(
    //- cat.rb
    class Cat
      def ^initialize; end
      def self.make = [[new]]
    end
    //- a.rb
    class Kitten < Cat
      def initialize = [[super]]()
      def other = super
    end
    class Lion < Cat; end
    p Cat.[[new]], Kitten.new, Lion.[[new]], Array.new
  )");
}

TEST(RubyReferences, FindModuleFunctions) {
  ExpectReferences(R"(
    //- a.rb
    module Text
      def ^wrap; end
      module_function :[[wrap]]
    end
    module Gift
      extend self
      def wrap; end
    end
    Text.[[wrap]]
    Gift.wrap
  )");
}

}  // namespace
}  // namespace tandem
