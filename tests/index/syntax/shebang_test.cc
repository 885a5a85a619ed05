#include "index/syntax/shebang.h"

#include <gmock/gmock.h>

#include "index/syntax/language.h"

namespace tandem {
namespace {

TEST(Shebang, TellsTheLanguageOfAScript) {
  for (const auto& [text, language] : std::vector<std::pair<std::string_view, Language>>{
           {"#!/usr/bin/python3.11 -u\n", Language::kPython},
           {"#! /usr/bin/env python\r\n", Language::kPython},
           {"#!/usr/bin/env -S uv run --script\n", Language::kPython},
           {"#!/usr/bin/env node", Language::kJavaScript},
           {"#!/usr/bin/env -S deno run --allow-read\n", Language::kTypeScript},
           {"#!/usr/bin/env -Sbun\n", Language::kTypeScript},
           {"#!/usr/bin/env -i -u HOME LIB=/a/sh ruby -w\n", Language::kRuby},
           {"#!/usr/bin/php8.2\n<?php", Language::kPhp},
           {"#!/usr/bin/luajit-2.1\n", Language::kLua},
           {"#!/bin/dash -e\n", Language::kBash},
           {"#!/bin/busybox sh\n", Language::kBash},
           {"#!/usr/bin/perl\n", Language::kNone},
           {"#!/usr/bin/fish\n", Language::kNone},
           {"#!/usr/bin/env\nbash\n", Language::kNone},
           {"\n#!/bin/sh\n", Language::kNone},
           {"#!", Language::kNone}}) {
    EXPECT_EQ(LanguageOf("bin/run", text), language) << text;
  }
}

TEST(Shebang, YieldsToTheName) {
  EXPECT_EQ(LanguageOf("run.ts", "#!/usr/bin/env node\n"), Language::kTypeScript);
  EXPECT_EQ(LanguageOf("run.cgi", "#!/usr/bin/ruby\n"), Language::kRuby);
  EXPECT_EQ(LanguageOfPath("app/Gemfile"), Language::kRuby);
  EXPECT_EQ(LanguageOfPath(".bashrc"), Language::kBash);
  EXPECT_EQ(LanguageOfPath("Gemfile.lock"), Language::kNone);
  EXPECT_EQ(LanguageOfPath("file"), Language::kNone);
}

}  // namespace
}  // namespace tandem
