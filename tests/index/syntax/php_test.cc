#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;

TEST(Php, TypesAndTheirMembers) {
  ExpectOutline("kinds.php", R"(
    <?php
    namespace App\«Garden: namespace of App»;
    use Other\Hose;
    enum «Season: enum of App.Garden»: string {
        case «Dry: enum_member of App.Garden.Season» = 'dry';
        public function «title: method of App.Garden.Season»(): string { return ucfirst($this->value); }
    }
    trait «Waters: trait of App.Garden» { public function «water: method of App.Garden.Waters»(Hose $h): void {} }
    interface «Grows: interface of App.Garden» { public function «grow: method of App.Garden.Grows»(): void; }
    namespace «Shed: namespace»;
    #[Tagged]
    final class «Fern: class of Shed» {
        use Waters;
        const «MIN: constant of Shed.Fern» = 1, «MAX: constant of Shed.Fern» = 2;
        public static ?int $«count: property of Shed.Fern» = 0, $«limit: property of Shed.Fern»;
        var $«old: property of Shed.Fern»;
        public string $«label: property of Shed.Fern» { get => 'fern'; }
        public function «__construct: method of Shed.Fern»(private int $«age: property of Shed.Fern», $plain) {}
        abstract protected function &«list: method of Shed.Fern»();
    }
  )");
}

TEST(Php, BracedNamespacesFunctionsAndConstants) {
  ExpectOutline("a.php", R"(
    <?php
    namespace «Tools: namespace» {
        const «DEPTH: constant of Tools» = 3;
        function «dig: function of Tools»() { $local = fn() => 1; }
    }
    namespace {
        define('«DEBUG: constant»', true);
        define("LEVEL_$n", 1);
        $«config: variable» = [];
        $config = load();
        if (!function_exists('rake')) {
            function «rake: function»() {
                return new class { public function «run: method of rake»() {} };
            }
        }
    }
  )");
}

TEST(Php, TextDefinesNothing) {
  ExpectOutline("a.phtml", R"(
    <p>function in_markup() {}</p>
    <?php function «first: function»() { ?> } <?php }
    echo <<<TEXT
    function in_heredoc() {}
    TEXT;
    # function in_comment() {}
    function «last: function»() { return "}"; } ?>
    class InMarkup {}
  )");
}

TEST(Php, Visibility) {
  EXPECT_THAT(AccessOf("a.php", R"(
    <?php
    namespace N;
    class A {
        private const B = 1;
        public private(set) int $c;
        function __construct(protected readonly int $d) {}
        private static function e() {}
    }
    function f() {}
  )"),
              ElementsAre("exported N", "exported A", "private B", "public c", "public __construct",
                          "protected d", "private e", "exported f"));
}

TEST(Php, Descriptions) {
  constexpr std::string_view kSource = R"(
    <?php
    class Pump {
        /** Litres an hour. */
        protected ?float $rate = 1.5;
        /**
         * Moves water.
         */
        #[Route('/run')]
        public function run(
            #[Secret('a', B)] private int|string $litres, // Why not?
            array &$log = ['a' => 1, 2],
            ...$rest,
        ): ?static {
        }
    }
  )";
  const Described rate = Describe("a.php", kSource, "rate");
  EXPECT_EQ(rate.signature, "protected ?float $rate = 1.5");
  EXPECT_EQ(rate.type, "?float");
  EXPECT_EQ(rate.doc, "Litres an hour.");
  const Described run = Describe("a.php", kSource, "run");
  EXPECT_EQ(run.signature,
            "public function run(#[Secret('a', B)] private int|string $litres, "
            "array &$log = ['a' => 1, 2], ...$rest): ?static");
  EXPECT_THAT(run.extent, testing::StartsWith("#[Route"));
  EXPECT_EQ(run.doc, "Moves water.");
  EXPECT_EQ(run.type, "?static");
  EXPECT_THAT(run.parameters, ElementsAre(Parameter{"$litres", "int|string"},
                                          Parameter{"&$log", "array"}, Parameter{"...$rest"}));
}

TEST(Php, Imports) {
  EXPECT_THAT(ImportsOf("a.php", R"(
    <?php
    use App\Garden\Fern, \App\Hose as Pipe;
    use App\Tools\{Rake, Heavy\Spade as Shovel};
    use function App\dig;
    use Closure;
    require_once __DIR__ . '/../boot.php';
    include("head.php");
    require $path;
    class A { use Waters; }
  )"),
              ElementsAre(R"(App\Garden: Fern)", "App: Hose as Pipe", R"(App\Tools: Rake)",
                          R"(App\Tools: Heavy\Spade as Shovel)", "App: dig", "Closure",
                          "../boot.php", "head.php"));
}

TEST(Php, NamesInCode) {
  ExpectFoundInTree("a.php", "rate", R"(
    rate <?php // rate
    echo $this->§rate, A::$§rate, 'rate $rate', "rate {$a->§rate} $§rate", <<<A
      rate $a->§rate
      A, <<<'B'
      $rate
      B; ?> rate <?= §rate() ?>
  )");
}

TEST(Php, DefinitionsAroundABreak) {
  for (const char* broken : {"() {\n    if ($a) {\n  }", "($a, {\n  }",
                             "() {\n    echo \"oops;\n  }", "() {\n    $x = = ];\n  }", "("}) {
    ExpectOutlineOfBroken("a.php", fmt::format(R"(<?php
class «A: class» {{
  public function «before: method of A»() {{}}
  public function «broken: method of A»{}
  public function «after: method of A»() {{
    echo "fine";
  }}
}}
function «last: function»() {{}}
)",
                                               broken));
  }
}

}  // namespace
}  // namespace tandem
