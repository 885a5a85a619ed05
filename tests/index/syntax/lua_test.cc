#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;

TEST(Lua, Functions) {
  ExpectOutline("a.lua", R"(
    local «M: variable» = {}
    local function «helper: function»() local inner = 1 end
    function «global: function»()
      local function «nested: function of global»() end
    end
    function M.«new: function of M»() end
    function M.sub.«deep: function of M.sub»() end
    function M:«close: method of M»() end
    M.«open: method of M» = function(self) end
    M["«end: function of M»"] = function() end
    M[key] = function() end
    local «left: function», «right: variable» = function() end, 2
    return { «setup: function» = function() end, helper = helper }
  )");
}

TEST(Lua, VariablesAndTables) {
  ExpectOutline("a.lua", R"(
    local «limit: constant» <const> = 3
    local «MAX_SIZE: constant», «later: variable»
    later = 1
    «count: variable» = 0
    count = count + 1
    M.«version: property of M» = "1"
    local «handlers: variable» = {
      size = 1,
      «click: function of handlers» = function() end,
      ["«key-up: function of handlers»"] = function() end,
      [code] = function() end,
      «mouse: property of handlers» = { «move: function of handlers.mouse» = function() end },
      colours = { red = 1 },
    }
    for i = 1, 3 do local step = i end
    --[[ function in_comment() end ]]
    local «text: variable» = [==[
    function in_string() end ]]
    ]==]
  )");
}

TEST(Lua, Visibility) {
  EXPECT_THAT(AccessOf("a.lua", R"(
    local M = {}
    local function a() end
    function b() end
    function M.c() end
    function M:d() end
  )"),
              ElementsAre("private M", "private a", "exported b", "exported c", "public d"));
}

TEST(Lua, Descriptions) {
  constexpr std::string_view kSource = R"(
    --- Moves water.
    -- @param litres how much
    function Pump:run(litres, -- Why not?
                      ...)
      return litres
    end
    --[[ Half of it. ]]
    local half = #all // 2
  )";
  const Described run = Describe("a.lua", kSource, "run");
  EXPECT_EQ(run.signature, "function Pump:run(litres, ...)");
  EXPECT_EQ(run.doc, "Moves water.\n@param litres how much");
  EXPECT_THAT(run.parameters, ElementsAre(Parameter{"litres"}, Parameter{"..."}));
  EXPECT_EQ(Describe("a.lua", kSource, "half").signature, "local half = #all // 2");
  EXPECT_EQ(Describe("a.lua", kSource, "half").doc, "Half of it.");
}

TEST(Lua, Imports) {
  EXPECT_THAT(ImportsOf("a.lua", R"(
    local path = require "pl.path"
    local split = require("pl.text").split
    local ok, json = pcall(require, "cjson")
    require("plugin").setup()
    require(name)
  )"),
              ElementsAre("pl.path as path", "pl.text: split as split", "cjson", "plugin"));
}

TEST(Lua, NamesInCode) {
  ExpectFoundInTree("a.lua", "run", R"(
    pump:§run("run", [[run]], { §run = M.§run }) -- run
    --[[
    run ]] §run()
  )");
}

TEST(Lua, DefinitionsAroundABreak) {
  for (const char* broken : {"()\n  if ready then\nend", "(a,\nend", "()\n  print(\"oops)\nend",
                             "()\n  x = = ]\nend", "("}) {
    ExpectOutlineOfBroken("a.lua", fmt::format(R"(function M.«before: function of M»() end
function M.«broken: function of M»{}
function M.«after: function of M»()
  print("fine")
end
local function «last: function»() end
)",
                                               broken));
  }
}

}  // namespace
}  // namespace tandem
