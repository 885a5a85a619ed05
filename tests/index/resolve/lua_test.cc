#include "tests/index/resolve/fixture.h"

namespace tandem {
namespace {

TEST(LuaReferences, RespectShadowing) {
  ExpectReferences(R"(
    //- a.lua
    step()
    local function ^step() return [[step]]() end
    local function f(step) return step end
    for step = 1, [[step]]() do print(step) end
    repeat local step = 1 until step
    local t = { step = 1 }
    local step = [[step]]()
    print(step, t.step)
    //- b.lua
    step()
  )");
}

TEST(LuaReferences, FindGlobalsAcrossFiles) {
  ExpectReferences(R"(
    //- a.lua
    function ^greet() end
    //- b.lua
    [[greet]]()
    _G.[[greet]]()
    //- c.lua
    local function greet() end
    greet()
    //- d.lua
    return { greet = function() end }
  )");
}

TEST(LuaReferences, FollowTheTableThatAModuleReturns) {
  ExpectReferences(R"(
    //- lua/shop/cart.lua
    local M = {}
    function M.^insert() end
    function M.fill() M.[[insert]]() end
    return M
    //- lua/shop/list.lua
    local M = {}
    function M.insert() end
    return M
    //- main.lua
    local cart, list = require("shop.cart"), require "shop.list"
    local add = cart.[[insert]]
    cart.[[insert]]([[add]](), list.insert(), table.insert())
    require("shop.cart").[[insert]]()
    local function f(any) any.[?insert?]() end
  )");
}

TEST(LuaReferences, FollowALocalFunctionThatIsExported) {
  ExpectReferences(R"(
    //- util.lua
    local function ^trim() end
    return { [[trim]] = [[trim]] }
    //- main.lua
    local util = require "util"
    util.[[trim]]()
    local function f(any) any.[?trim?]() end
  )");
}

TEST(LuaReferences, FollowAFunctionThatAnotherModulePassesOn) {
  ExpectReferences(R"(
    //- core.lua
    local core = {}
    function core.^merge() end
    return core
    //- util.lua
    local util, core = {}, require "core"
    util.[[merge]] = core.[[merge]]
    return util
    //- main.lua
    require("util").[[merge]]()
  )");
}

TEST(LuaReferences, FollowMetatables) {
  ExpectReferences(R"(
    //- pets.lua
    local Cat = {}
    Cat.__index = Cat
    function Cat.new() return setmetatable({}, Cat) end
    function Cat:^speak() end
    function Cat:greet() self:[[speak]]() end
    local Kitten = setmetatable({}, { __index = Cat })
    local Dog = { speak = function(self) self:speak() end }
    function Dog:adopt() self.friend = Cat.new() end
    function Dog:play() self.friend:[[speak]]() end
    Kitten:[[speak]]()
    Dog:speak()
    Cat.new():[[speak]]()
  )");
}

TEST(LuaReferences, FollowClassesThatALibraryMakes) {
  ExpectReferences(R"(
    //- pets.lua
    local class = require "class"
    local Pet = class()
    function Pet:^speak() end
    Pet.Cat = class(Pet)
    function Pet.Cat:greet() self:[[speak]]() end
    local Dog = Pet:extend()
    function Dog:greet() self:[[speak]]() end
  )");
}

TEST(LuaReferences, KnowWhichClassAnInheritedConstructorMakes) {
  ExpectReferences(R"(
    //- pets.lua
    local Pet = {}
    function Pet:new()
      local pet = {}
      self.__index = self
      return setmetatable(pet, self)
    end
    function Pet:speak() end
    function Pet:greet() self:[?speak?]() end
    local Cat = Pet:new()
    function Cat:^speak() end
    Cat:new():[[speak]]()
    Pet:new():[?speak?]()
  )");
}

}  // namespace
}  // namespace tandem
