#include "index/imports/module_finder.h"
#include "protocol/base/strings.h"
#include "tests/index/model/live_model.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Every answer must be alike from the files themselves and from the store.
class Imports : public testing::TestWithParam<bool> {
 protected:
  void Given(const std::map<std::string, std::string>& files) {
    for (const auto& [path, text] : files) folder_.Write(path, text);
    if (GetParam()) live_.AwaitIndex();
  }

  // For each import in a file that holds `text`: its files, "folder/", "external" or "unknown".
  std::vector<std::string> In(const std::string& path, const std::string& text) {
    Given({{path, text}});
    return live_.Ask([&](Search& search) {
      ModuleFinder modules(search);
      const Outlined file = search.Open(path).value();
      std::vector<std::string> answers;
      for (const Import& import : file.outline->imports) {
        const Module& module = modules.ModuleOf(file, import);
        std::string answer = Join(modules.FilesOf(file, import), " ");
        if (answer.empty() && module.folder) answer = *module.folder + "/";
        if (answer.empty()) answer = module.external ? "external" : "unknown";
        answers.push_back(std::move(answer));
      }
      return answers;
    });
  }

  std::vector<std::string> ImportersOf(const std::string& path) {
    return live_.Ask([&](Search& search) {
      ModuleFinder modules(search);
      std::vector<std::string> places;
      for (const Importer& importer : FindImporters(search, modules, path)) {
        places.push_back(fmt::format("{}:{}", importer.path, importer.line + 1));
      }
      return places;
    });
  }

  TempFolder folder_;
  LiveModel live_{folder_};
};

INSTANTIATE_TEST_SUITE_P(Indexed, Imports, testing::Bool());

TEST_P(Imports, ScriptsByRelativePath) {
  Given({{"src/a.ts", "export const x = 1;"},
         {"src/view.tsx", ""},
         {"src/both.js", ""},
         {"src/both.d.ts", ""},
         {"src/m.mts", ""},
         {"src/user.service.ts", ""},
         {"src/data.json", "{}"},
         {"src/dir/index.js", ""},
         {"index.ts", ""}});
  EXPECT_THAT(In("src/b.ts", R"(import {x} from "./a.js"; import a from "./a"; import "./view.js";
    import "./both"; import "./m.mjs"; import "./user.service"; import "./data.json?raw";
    const d = require("./dir"); import ".."; import "./gone"; import "../../outside";
    import "node:fs"; import "react";)"),
              ElementsAre("src/a.ts", "src/a.ts", "src/view.tsx", "src/both.js src/both.d.ts",
                          "src/m.mts", "src/user.service.ts", "src/data.json", "src/dir/index.js",
                          "index.ts", "unknown", "unknown", "external", "external"));
}

TEST_P(Imports, ScriptsByTheAliasesOfAConfigThatExtendsOthers) {
  Given({{"base.json",
          "\xEF\xBB\xBF"
          R"({ // Shared.
            "extends": "./app/tsconfig.json",
            "compilerOptions": {"baseUrl": "lib", /* here */ "paths": {
              "@x/*": ["gone/*", "x/*",], "@x/deep/*": ["y/*"], "settings": ["conf/main.ts"],
            },},})"},
         {"app/tsconfig.json", R"({"extends": ["../base"]})"},
         {"lib/x/a.ts", ""},
         {"lib/y/a.ts", ""},
         {"lib/conf/main.ts", ""},
         {"lib/plain.ts", ""}});
  EXPECT_THAT(
      In("app/a.ts", R"(import "@x/a"; import "@x/deep/a"; import "settings"; import "plain";
                        import "@x/none";)"),
      ElementsAre("lib/x/a.ts", "lib/y/a.ts", "lib/conf/main.ts", "lib/plain.ts", "unknown"));
  EXPECT_THAT(ImportersOf("lib/conf/main.ts"), ElementsAre("app/a.ts:1"));
}

TEST_P(Imports, AnUnsavedConfigCounts) {
  Given({{"jsconfig.json", "{}"}, {"src/a.js", ""}});
  live_.Open("jsconfig.json", "{}");
  live_.Type("jsconfig.json", R"({"compilerOptions": {"paths": {"my/*": ["./src/*"]}}})");
  EXPECT_THAT(In("b.js", R"(import "my/a";)"), ElementsAre("src/a.js"));
}

TEST_P(Imports, WorkspacePackagesLeadToTheirSources) {
  Given({{"p/core/package.json", R"({"author": {"name": "ui"}, "name": "@s/core", "exports": {
            ".": {"types": "./dist/types/main.d.ts", "import": "./dist/esm/main.js"},
            "./tools/*": "./dist/tools/*.js"}, "imports": {"#own/*": "./src/tools/*.js"}})"},
         {"p/core/src/main.ts", ""},
         {"p/core/src/tools/t.ts", ""},
         {"p/ui/package.json", R"({"name": "ui", "main": "lib/ui.js"})"},
         {"p/ui/lib/ui.js", ""},
         {"p/bundled/package.json", R"({"name": "bundled", "main": "index.js"})"},
         {"p/bundled/index.js", "module.exports = require('./dist/bundled.cjs.js');"},
         {"p/bundled/src/index.ts", ""},
         {"tests/fixtures/package.json", R"({"name": "react"})"}});
  EXPECT_THAT(
      In("p/core/src/a.ts", R"(import "@s/core"; import "@s/core/tools/t"; import "#own/t";
                import "ui"; import "bundled"; import "react"; import "../../ui";)"),
      ElementsAre("p/core/src/main.ts", "p/core/src/tools/t.ts", "p/core/src/tools/t.ts",
                  "p/ui/lib/ui.js", "p/bundled/src/index.ts", "external", "p/ui/lib/ui.js"));
}

TEST_P(Imports, ReexportsAreFollowedAndTheirCyclesEnd) {
  Given({{"lib/index.ts", "export * from './all'; export {b as renamed} from './b';"},
         {"lib/all.ts", "export * from './index'; export * from './a';"},
         {"lib/a.ts", "export function a() {}"},
         {"lib/b.ts", "export function b() {}"},
         {"other.ts", "import {renamed} from './lib';"}});
  EXPECT_THAT(In("use.ts", "import {renamed, none} from './lib';\nimport {a} from './lib';"),
              ElementsAre("lib/index.ts lib/b.ts", "lib/index.ts", "lib/index.ts lib/a.ts"));
  EXPECT_THAT(ImportersOf("lib/a.ts"), ElementsAre("lib/all.ts:1", "use.ts:2"));
}

TEST_P(Imports, PythonPackages) {
  Given({{"src/pkg/__init__.py", "from .core import Thing\nfrom .more import *\n"},
         {"src/pkg/core.py", "class Thing: ..."},
         {"src/pkg/core.pyi", ""},
         {"src/pkg/more.py", "def extra(): ..."},
         {"src/pkg/json.py", ""},
         {"src/pkg/space/leaf.py", ""},
         {"libs/two/pyproject.toml", ""},
         {"libs/two/two/__init__.py", ""},
         {"tests/helper.py", ""}});
  EXPECT_THAT(In("tests/test_a.py",
                 "from pkg import more, Thing, extra, space\nimport pkg.space.leaf, helper, two\n"
                 "import json, numpy, pkg.gone\n"),
              ElementsAre("src/pkg/more.py", "src/pkg/__init__.py src/pkg/core.py",
                          "src/pkg/__init__.py src/pkg/more.py", "src/pkg/space/",
                          "src/pkg/space/leaf.py", "tests/helper.py", "libs/two/two/__init__.py",
                          "external", "external", "unknown"));
  EXPECT_THAT(
      In("src/pkg/space/b.py",
         "from . import leaf\nfrom ..core import Thing\nimport json\nfrom ......x import y\n"),
      ElementsAre("src/pkg/space/leaf.py", "src/pkg/core.py src/pkg/core.pyi", "external",
                  "unknown"));
  EXPECT_THAT(ImportersOf("src/pkg/core.py"),
              ElementsAre("src/pkg/__init__.py:1", "src/pkg/space/b.py:2", "tests/test_a.py:1"));
}

TEST_P(Imports, ARootThatIsItselfAPythonPackage) {
  Given({{"__init__.py", ""}, {"db/__init__.py", ""}, {"http/__init__.py", ""}});
  const std::string name(NameOfFile(folder_.root().path()));
  EXPECT_THAT(In("a.py", fmt::format("import {0}.db, {0}, http\n", name)),
              ElementsAre("db/__init__.py", "__init__.py", "external"));
}

TEST_P(Imports, GoModules) {
  Given({{"go.mod", "module example.com/m // Ours.\nreplace (\n\tx.org/old v1.0.0 => ./fork\n)\n"},
         {"m.go", "package m"},
         {"x/a.go", "package x"},
         {"x/a_test.go", "package x"},
         {"x/deep/d.go", "package deep"},
         {"fork/f.go", "package old"},
         {"vendor/y.org/v/v.go", "package v"},
         {"tools/go.mod", "module \"example.com/tools/v2\"\n"},
         {"tools/t/t.go", "package t"}});
  EXPECT_THAT(In("cmd/main.go", R"(package main
    import ("example.com/m"; "example.com/m/x"; "x.org/old"; "y.org/v"; "example.com/tools/v2/t"
            "fmt"; "z.org/dep"; "example.com/m/gone"))"),
              ElementsAre("m.go", "x/a.go x/a_test.go", "fork/f.go", "vendor/y.org/v/v.go",
                          "tools/t/t.go", "external", "external", "unknown"));
  EXPECT_THAT(ImportersOf("m.go"), ElementsAre("cmd/main.go:2"));
  EXPECT_THAT(ImportersOf("x/a_test.go"), IsEmpty());
}

TEST_P(Imports, GosOwnLibrary) {
  Given({{"src/go.mod", "module std\n"}, {"src/io/io.go", "package io"}});
  EXPECT_THAT(In("src/fmt/print.go", "package fmt\nimport \"io\"\n"), ElementsAre("src/io/io.go"));
}

TEST_P(Imports, Includes) {
  Given({{"src/own.h", ""},
         {"src/string.h", ""},
         {"include/lib/api.h", ""},
         {"far/away/only.h", ""},
         {"x/twin.h", ""},
         {"y/twin.h", ""}});
  EXPECT_THAT(In("src/a.c",
                 "#include \"own.h\"\n#include <string.h>\n#include <lib/api.h>\n"
                 "#include \"away/only.h\"\n#include \"twin.h\"\n#include <vector>\n"
                 "#include \"../y/twin.h\"\n"),
              ElementsAre("src/own.h", "external", "include/lib/api.h", "far/away/only.h",
                          "unknown", "external", "y/twin.h"));
  EXPECT_THAT(ImportersOf("y/twin.h"), ElementsAre("src/a.c:7"));
  EXPECT_THAT(ImportersOf("x/twin.h"), IsEmpty());
}

TEST_P(Imports, IncludesByAnIgnoredCompilationDatabase) {
  Given({{".gitignore", "build\n"},
         {"x y/twin.h", ""},
         {"z/twin.h", ""},
         {"build/compile_commands.json", fmt::format(R"([
            {{"directory": "{0}/build", "command": "cc -DA={{ -I\"../x y\" a.c", "file": "../a/a.c"}},
            {{"directory": "{0}", "arguments": ["cc", "-isystem", "{0}/z"], "file": "b/b.c"}}])",
                                                     folder_.root().path())}});
  EXPECT_THAT(In("a/a.c", "#include <twin.h>\n"), ElementsAre("x y/twin.h"));
  EXPECT_THAT(In("b/b.c", "#include <twin.h>\n"), ElementsAre("z/twin.h"));
  EXPECT_THAT(In("a/a.h", "#include <twin.h>\n"), ElementsAre("x y/twin.h"));
}

TEST_P(Imports, RustModules) {
  Given(
      {{"Cargo.toml", "[package]\nname = \"my-app\"\n"},
       {"src/lib.rs", "pub mod a;\n#[path = \"odd/place.rs\"]\nmod moved;\npub use a::b::Deep;\n"},
       {"src/a.rs", "pub mod b;\npub enum Kind { One }\npub mod inline { pub fn f() {} }\n"},
       {"src/a/b/mod.rs", "pub struct Deep;\npub use self::x as y;\npub use self::y as x;\n"},
       {"src/odd/place.rs", ""}});
  EXPECT_THAT(
      In("src/a/b/c.rs", R"(use crate::{a::{b::{self, Deep}, /* } */ Kind::One}, moved};
                use super::super::inline::f; use crate::Deep as D; use std::fmt; use b::x::z;
                mod tests { use super::*; })"),
      ElementsAre("src/a/b/mod.rs", "src/a/b/mod.rs", "src/a.rs", "src/odd/place.rs", "src/a.rs",
                  "src/lib.rs src/a/b/mod.rs", "external", "src/a/b/mod.rs", "src/a/b/c.rs"));
  EXPECT_THAT(In("tests/t.rs", "use my_app::a::*;"), ElementsAre("src/a.rs"));
  EXPECT_THAT(ImportersOf("src/a.rs"),
              ElementsAre("src/a/b/c.rs:1", "src/lib.rs:1", "tests/t.rs:1"));
  live_.Ask([](Search& search) {
    ModuleFinder modules(search);
    EXPECT_THAT(modules.Find("src/a.rs", Language::kRust, "b").files,
                ElementsAre("src/a/b/mod.rs"));
    EXPECT_FALSE(modules.Find("src/a.rs", Language::kRust, "crate::a::Kind").found());
    EXPECT_FALSE(modules.Find("src/lib.rs", Language::kRust, "a::inline").found());
  });
}

TEST_P(Imports, RustCrates) {
  Given({{"Cargo.toml", "[workspace.dependencies]\nshared-bits = { path = 'bits' }\n"},
         {"bits/Cargo.toml", "package.name = \"bits\"\n[lib]\npath = \"root.rs\"\n"},
         {"bits/root.rs", "pub mod part;"},
         {"bits/part.rs", ""},
         {"app/Cargo.toml",
          "[package]\nname = \"app\"\n[dependencies]\nserde = \"1\"\n"
          "shared-bits.workspace = true\n"}});
  EXPECT_THAT(In("app/src/main.rs", "use shared_bits::part::X; use serde::Y; use other::Z;"),
              ElementsAre("bits/part.rs", "external", "unknown"));
}

TEST_P(Imports, RubyLuaAndBash) {
  Given({{"lib/gem/part.rb", ""},
         {"lib/gem/json.rb", ""},
         {"other/lib/other.rb", ""},
         {"lua/plug/init.lua", ""},
         {"lua/plug/json.lua", ""},
         {"tools/lib/common.sh", ""}});
  EXPECT_THAT(In("lib/gem/a.rb",
                 "require 'gem/part'\nrequire_relative 'json'\nrequire 'other'\nrequire 'set'\n"
                 "require 'json'\n"),
              ElementsAre("lib/gem/part.rb", "lib/gem/json.rb", "other/lib/other.rb", "external",
                          "unknown"));
  EXPECT_THAT(
      In("lua/plug/a.lua", "require 'plug'\nlocal j = require('plug.json')\nrequire 'lpeg'\n"),
      ElementsAre("lua/plug/init.lua", "lua/plug/json.lua", "external"));
  EXPECT_THAT(In("tools/run.sh",
                 "source \"$(dirname \"$0\")/lib/common.sh\"\n. tools/lib/common.sh\n"
                 ". /etc/profile\n. \"$1\"\n"),
              ElementsAre("tools/lib/common.sh", "tools/lib/common.sh", "external", "unknown"));
  EXPECT_THAT(ImportersOf("lua/plug/init.lua"), ElementsAre("lua/plug/a.lua:1"));
}

TEST_P(Imports, PhpNamespaces) {
  Given({{"src/User.php", "<?php namespace App\\Model; class User {}"},
         {"src/Twin.php", "<?php namespace App\\Other; class User {}"},
         {"boot.php", "<?php"}});
  EXPECT_THAT(In("web/a.php", R"(<?php use App\Model\User; use App\{Other\User as U}; use Psr\Log;
                use App\Model\Gone; require __DIR__ . '/../boot.php';)"),
              ElementsAre("src/User.php", "src/Twin.php", "external", "unknown", "boot.php"));
  EXPECT_THAT(ImportersOf("src/User.php"), ElementsAre("web/a.php:1"));
}

TEST_P(Imports, JavaAndKotlinPackages) {
  Given({{"a/Cart.java", "package com.shop; public class Cart { class Line {} }"},
         {"b/Cart.java", "package com.other; public class Cart {}"},
         {"anywhere/Extras.kt", "package com.shop\nclass Till\nfun Cart.total() = 1\n"}});
  EXPECT_THAT(In("Use.java", R"(import com.shop.Cart; import com.shop.Cart.Line; import com.shop.*;
                import static com.other.Cart.inherited; import com.shop.Till; import java.util.List;)"),
              ElementsAre("a/Cart.java", "a/Cart.java", "a/Cart.java anywhere/Extras.kt",
                          "b/Cart.java", "anywhere/Extras.kt", "external"));
  EXPECT_THAT(In("use.kt", "import com.shop.total\n"), ElementsAre("anywhere/Extras.kt"));
}

TEST_P(Imports, CSharpNamespacesAndSwiftModules) {
  Given({{"A.cs", "namespace Shop.Core; class A {}"},
         {"B.cs", "namespace Shop { namespace Core { static class B {} } }"},
         {"Package.swift", "let p = Package(targets: [.target(name: \"Kit\", path: \"Code\")])"},
         {"Code/k.swift", ""},
         {"Sources/Plain/p.swift", ""}});
  EXPECT_THAT(In("Use.cs", "using Shop.Core; using static Shop.Core.B; using System.IO;"),
              ElementsAre("A.cs B.cs", "B.cs", "external"));
  EXPECT_THAT(In("Tests/t.swift", "import Kit\nimport Plain\nimport Foundation\n"),
              ElementsAre("Code/k.swift", "Sources/Plain/p.swift", "external"));
}

TEST_P(Imports, AConfigNestedBeyondReasonIsReadAsFarAsItMatters) {
  Given({{"tsconfig.json", R"({"compilerOptions": {"baseUrl": "src"}, "deep": )" +
                               std::string(20000, '[') + std::string(20000, ']') + "}"},
         {"src/a.ts", ""}});
  EXPECT_THAT(In("b.ts", "import 'a';"), ElementsAre("src/a.ts"));
}

}  // namespace
}  // namespace tandem
