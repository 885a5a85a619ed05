#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;

TEST(Ruby, ModulesClassesAndSingletons) {
  ExpectOutline("mill.rb", R"(
    module «Farm: namespace»
      class «Mill: class of Farm» < Building
        def self.«build: method of Farm.Mill»; new; end
        def Mill.«count: method of Farm.Mill»; end
        class << self
          def «registry: method of Farm.Mill»; []; end
        end
      end
      def «harvest: method of Farm»; end
    end
    class Farm::Barn::«Loft: class of Farm.Barn»; end
    class ::«Yard: class»; end
    def Yard.«sweep: method of Yard»; end
    def «main: function»
      total = 1
    end
  )");
}

TEST(Ruby, PunctuatedAndEndlessMethods) {
  ExpectOutline("door.rb", R"(
    class «Door: class»
      def «open?: method of Door»; true; end
      def «slam!: method of Door»; end
      def «width=: method of Door»(w); end
      def «<=>: method of Door»(other); 0; end
      def «[]=: method of Door»(key, value); end
      def «-@: method of Door»; end
      def «area: method of Door» = 2
      private def «latch: method of Door»; end
      memoize def «weight: method of Door»; end
    end
  )");
}

TEST(Ruby, WhatCallsAndAssignmentsDeclare) {
  ExpectOutline("Rakefile", R"(
    «LIMIT: constant» = «BOUND: constant» = 3
    «LOW: constant», «HIGH: constant» = 1, 2
    Farm::«SIZE: constant of Farm» ||= 4
    «$verbose: variable» = true
    $verbose = false
    «Point: class» = Struct.new(:«x: property of Point», :«y: property of Point», keyword_init: true) do
      def «norm: method of Point»; end
    end
    «Failure: class» = Class.new(StandardError)
    class «Gate: class»
      «@@count: property of Gate» = 0
      attr_reader :«height: property of Gate», "«width: property of Gate»"
      attr_accessor(*NAMES)
      alias «shut: method of Gate» close
      alias :«bar: method of Gate» :lock
      alias $new $old
      alias_method :«ajar?: method of Gate», :open?
      define_method(:«swing: method of Gate») { |angle| angle }
      define_method("to_#{unit}") { 1 }
      if RUBY_VERSION > "3"
        def «creak: method of Gate»; end
      end
    end
  )");
}

TEST(Ruby, TextDefinesNothing) {
  ExpectOutline("a.rb", R"(
    «HELP: constant» = <<~TEXT
      def in_heredoc; end
    TEXT
    =begin
    def in_comment; end
    =end
    «WORDS: constant» = %w[def in_words end]
    def «last: function»; "end"; end
    __END__
    def in_data; end
  )");
}

TEST(Ruby, Visibility) {
  EXPECT_THAT(
      AccessOf("a.rb", R"(
    class A
      KEY = 1
      private_constant :KEY
      def a; end
      def b; end
      private :b
      protected
      attr_reader :c
      private
      def d; end
      def self.e; end
      private_class_method def self.f; end
      class << self
        def g; end
      end
      public
      def h; end
    end
    def i; end
  )"),
      ElementsAre("exported A", "private KEY", "public a", "private b", "protected c", "private d",
                  "public e", "private f", "public g", "public h", "exported i"));
}

TEST(Ruby, Descriptions) {
  constexpr std::string_view kSource = R"(
    =begin
    A pump.
    =end
    class Pump < Machine # Not part of it.
      # Moves water.
      #   Slowly.
      private def run(litres, rate = 2, *rest, # Why not?
                      unit: "l", **options, &block)
        litres
      end
      USAGE = <<~TEXT.strip
        Pump #{it}.
      TEXT
      def stop now
      end
    end
  )";
  EXPECT_EQ(Describe("a.rb", kSource, "Pump").signature, "class Pump < Machine");
  EXPECT_EQ(Describe("a.rb", kSource, "Pump").doc, "A pump.");
  const Described run = Describe("a.rb", kSource, "run");
  EXPECT_EQ(run.signature,
            R"(private def run(litres, rate = 2, *rest, unit: "l", **options, &block))");
  EXPECT_EQ(run.doc, "Moves water.\n  Slowly.");
  EXPECT_THAT(run.parameters,
              ElementsAre(Parameter{"litres"}, Parameter{"rate"}, Parameter{"*rest"},
                          Parameter{"unit"}, Parameter{"**options"}, Parameter{"&block"}));
  EXPECT_EQ(Describe("a.rb", kSource, "USAGE").extent,
            "USAGE = <<~TEXT.strip\n    Pump #{it}.\n  TEXT");
  EXPECT_THAT(Describe("a.rb", kSource, "stop").parameters, ElementsAre(Parameter{"now"}));
}

TEST(Ruby, Imports) {
  EXPECT_THAT(ImportsOf("a.rb", R"(
    require "json"
    require_relative '../lib/pump'
    load("tasks.rake")
    autoload :Valve, "farm/valve"
    require "plugins/#{name}"
    YAML.load("a: 1")
  )"),
              ElementsAre("json", "../lib/pump", "tasks.rake", "farm/valve: Valve"));
}

TEST(Ruby, NamesInCode) {
  ExpectFoundInTree("a.rb", "open?", R"(
    def §open?; end # open?
    puts "open? #{door.§open?}", %w[open?], /open?/, open
    send(:§open?, <<~A, <<~'B')
      open? #{§open?}
    A
      #{open?}
    B
  )");
  ExpectFoundInTree("a.rb", "open", "§open(open?, @open, open!)");
}

TEST(Ruby, DefinitionsAroundABreak) {
  for (const char* broken : {"\n    if ready\n  end", "(a,\n  end", "\n    puts \"oops\n  end",
                             "\n    x = = ]\n  end", ""}) {
    ExpectOutlineOfBroken("a.rb", fmt::format(R"(class «A: class»
  def «before: method of A»; end
  def «broken: method of A»{}
  def self.«after?: method of A»
    puts "fine"
  end
end
def «last: function»; end
)",
                                              broken));
  }
}

}  // namespace
}  // namespace tandem
