#include "index/impact/test_command.h"

#include <map>
#include <set>

#include "index/imports/project_files.h"
#include "index/roles/test_files.h"
#include "protocol/base/find.h"
#include "protocol/base/shell_word.h"
#include "protocol/base/utf8.h"

namespace tandem {
namespace {

// Past this, the command runs the whole suite, and stays short.
constexpr size_t kMostArguments = 24;

// One run of a test runner.
struct Run {
  std::string folder;
  // Needs no quoting, or has it.
  std::string program;
  // What comes before the first of the selections, and before each.
  std::string_view before_all;
  std::string_view before_each;
  // Set if the runner takes them as one word, with this between them.
  std::string_view separator;

  auto operator<=>(const Run&) const = default;
};

struct Selected {
  Run run;
  // Empty for all of the runner's tests.
  std::string selection;
};

// From `folder`, in a form that no program takes for an option.
std::string PathFrom(std::string_view folder, std::string_view path) {
  path.remove_prefix(std::min(path.size(), folder.empty() ? 0 : folder.size() + 1));
  return fmt::format("{}{}", path.starts_with('-') || path.starts_with('@') ? "./" : "", path);
}

// Empty, which selects every test, if the runner would read one of `special` in the path as syntax.
std::string UnlessItHas(std::string_view special, std::string path) {
  if (path.find_first_of(special) != std::string::npos) path.clear();
  return path;
}

// Jest takes regular expressions, and the other runners but Vitest and Mocha take globs.
std::string ForScript(std::string_view script, const std::string& path) {
  if (Holds(script, "vitest") || Holds(script, "mocha")) return path;
  if (!Holds(script, "jest")) return UnlessItHas("*?[]{}()!\\", path);
  std::string pattern;
  for (const char c : path) {
    if (Holds("\\^$*+?()[]{}|", {&c, 1})) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

bool IsPlainName(std::string_view name) { return std::ranges::all_of(name, IsWordByte); }

class Runners {
 public:
  explicit Runners(Search& search) : files_(search) {}

  std::optional<Selected> For(const std::string& test) {
    switch (LanguageOfPath(test)) {
      case Language::kPython:
        if (!HasTestName(test)) return std::nullopt;
        return Selected{{.program = "pytest"}, UnlessItHas("[:", PathFrom("", test))};
      case Language::kGo:
        return Go(test);
      case Language::kRust:
        return Cargo(test);
      case Language::kTypeScript:
      case Language::kTsx:
      case Language::kJavaScript:
        return Npm(test);
      case Language::kC:
      case Language::kCpp:
        return Ctest(test);
      case Language::kJava:
      case Language::kKotlin:
        return Jvm(test);
      case Language::kRuby:
        if (!test.ends_with("_spec.rb"))
          return In(test, "Rakefile", "bundle exec rake test", false);
        return In(test, "Gemfile", "bundle exec rspec", true);
      case Language::kPhp:
        return In(test, "composer.json", "vendor/bin/phpunit", true);
      case Language::kSwift:
        return In(test, "Package.swift", "swift test", false);
      case Language::kCSharp:
        return Selected{{.program = "dotnet test"}};
      default:
        return std::nullopt;
    }
  }

 private:
  std::optional<std::string> FolderOf(const std::string& test, std::string_view manifest) {
    const std::optional<std::string> path = files_.Nearest(ParentOf(test), manifest);
    return path ? std::optional(std::string(ParentOf(*path))) : std::nullopt;
  }

  std::optional<Selected> In(const std::string& test, std::string_view manifest,
                             std::string_view program, bool takes_files) {
    const std::optional<std::string> folder = FolderOf(test, manifest);
    if (!folder) return std::nullopt;
    return Selected{{*folder, std::string(program)}, takes_files ? PathFrom(*folder, test) : ""};
  }

  std::optional<Selected> Go(const std::string& test) {
    if (!test.ends_with("_test.go")) return std::nullopt;
    const std::string module = FolderOf(test, "go.mod").value_or("");
    const std::string package = PathFrom(module, ParentOf(test));
    return Selected{{module, "go test"},
                    package.empty()             ? "."
                    : package.starts_with("./") ? package
                                                : "./" + package};
  }

  std::optional<Selected> Cargo(const std::string& test) {
    const std::optional<std::string> crate = FolderOf(test, "Cargo.toml");
    if (!crate) return std::nullopt;
    const bool is_own_program =
        ParentOf(test) == JoinPath(*crate, "tests") &&
        !Holds(files_.TextOf(JoinPath(*crate, "Cargo.toml")), "autotests") &&
        !StemOf(test).starts_with('-');
    return Selected{{.folder = *crate, .program = "cargo test", .before_each = "--test "},
                    is_own_program ? std::string(StemOf(test)) : ""};
  }

  std::optional<Selected> Npm(const std::string& test) {
    const bool uses_node = Holds(files_.TextOf(test), "node:test");
    for (std::optional<std::string> folder = FolderOf(test, "package.json"); folder;
         folder = folder->empty() ? std::nullopt : FolderOf(*folder, "package.json")) {
      const Config& manifest = files_.ConfigAt(JoinPath(*folder, "package.json"));
      const std::string& script = manifest["scripts"]["test"].text;
      if (script.empty() || Holds(script, "no test specified")) continue;
      // Arguments reach only the script's last command.
      const std::string_view last = std::string_view(script).substr(script.find_last_of("&;|") + 1);
      const bool takes_files =
          std::ranges::any_of(std::array{"vitest", "jest", "mocha", "ava", "tap", "--test"},
                              [&](auto* name) { return Holds(last, name); });
      const bool watches = Holds(last, "vitest") && !Holds(last, "run");
      return Selected{{.folder = *folder,
                       .program = watches ? "CI=1 npm test" : "npm test",
                       .before_all = "-- "},
                      takes_files ? ForScript(last, PathFrom(*folder, test)) : ""};
    }
    if (!uses_node) return std::nullopt;
    return Selected{{.program = "node --test"}, ForScript("node", PathFrom("", test))};
  }

  std::optional<Selected> Ctest(const std::string& test) {
    const std::optional<std::string> lists = files_.Nearest(ParentOf(test), "CMakeLists.txt");
    if (!lists) return std::nullopt;
    std::string top(ParentOf(*lists));
    while (!top.empty()) {
      const std::optional<std::string> outer = FolderOf(top, "CMakeLists.txt");
      if (!outer) break;
      top = *outer;
    }
    std::string_view build = "build";
    for (const std::string_view name : {"cmake-build-debug", "out", "_build", "build"}) {
      if (!files_.TextOf(JoinPath(JoinPath(top, name), "CTestTestfile.cmake")).empty())
        build = name;
    }
    // Only a test that is plainly called after its file can be picked.
    const std::string stem(StemOf(test));
    const std::string text = CollapseSpace(files_.TextOf(*lists));
    const bool is_named = IsPlainName(stem) && (Holds(text, "add_test(NAME " + stem + ' ') ||
                                                Holds(text, "add_test(" + stem + ' '));
    return Selected{{.folder = top,
                     .program = fmt::format("ctest --test-dir {} --output-on-failure", build),
                     .before_all = "-R ",
                     .separator = "|"},
                    is_named ? '^' + stem + '$' : ""};
  }

  std::optional<Selected> Jvm(const std::string& test) {
    const std::string type(HasTestName(test) && IsPlainName(StemOf(test)) ? StemOf(test) : "");
    if (type.empty()) return std::nullopt;
    if (const std::optional<std::string> folder = FolderOf(test, "pom.xml")) {
      return Selected{
          {.folder = *folder, .program = "mvn test", .before_all = "-Dtest=", .separator = ","},
          type};
    }
    const std::optional<std::string> wrapper = FolderOf(test, "gradlew");
    for (const std::string_view script : {"build.gradle", "build.gradle.kts"}) {
      const std::optional<std::string> module = FolderOf(test, script);
      if (!module) continue;
      const std::string top = wrapper && IsWithin(*module, *wrapper) ? *wrapper : *module;
      const std::string program =
          fmt::format("{} {}test", wrapper == top ? "./gradlew" : "gradle",
                      top == *module ? "" : "-p " + ShellWord(PathFrom(top, *module)) + ' ');
      return Selected{{.folder = top, .program = program, .before_each = "--tests "}, type};
    }
    return std::nullopt;
  }

  ProjectFiles files_;
};

std::string CommandOf(const Run& run, const std::set<std::string>& selections) {
  std::string command = run.program;
  // JSON cannot carry a stray byte.
  const bool can_name_each = std::ranges::all_of(
      selections, [](const std::string& each) { return !each.empty() && IsUtf8(each); });
  if (can_name_each && selections.size() <= kMostArguments) {
    std::vector<std::string> words;
    words.reserve(selections.size());
    for (const std::string& each : selections) {
      words.push_back(run.separator.empty() ? std::string(run.before_each) + ShellWord(each)
                                            : each);
    }
    command += fmt::format(
        " {}{}", run.before_all,
        run.separator.empty() ? Join(words, " ") : ShellWord(Join(words, run.separator)));
  } else if (run.program == "go test") {
    command += " ./...";
  }
  return run.folder.empty() ? command
                            : fmt::format("(cd {} && {})", ShellWord("./" + run.folder), command);
}

}  // namespace

std::string TestCommandFor(Search& search, std::span<const std::string> tests) {
  Runners runners(search);
  std::map<Run, std::set<std::string>> runs;
  for (const std::string& test : tests) {
    if (const std::optional<Selected> selected = runners.For(test)) {
      runs[selected->run].insert(selected->selection);
    }
  }
  std::vector<std::string> commands;
  commands.reserve(runs.size());
  for (const auto& [run, selections] : runs) commands.push_back(CommandOf(run, selections));
  return Join(commands, " && ");
}

}  // namespace tandem
