-- Keeps one of everything that a snapshot can hold of Lua's own state.

local Bag = xg.Component("Bag", { label = "", spots = { xg.Vec2() } })
local Board = xg.System("Board")
local Child = xg.Module("Child", { health = 1 })
local Main = xg.Module("Main", { tick = 0, at = xg.Vec3() })
local Class = { __index = { kind = "class" } }

function Child:Init() self:Require(Board).listener = function() return self.health end end

function Main:Init()
    self.board, self.constant, self.removed = self:RegisterSystem(Board), { 1, 2 }, true
    self.made = { act = function() end, at = xg.Vec3(), cache = xg.Transient {} }
    self:AddChild(Child, "stays")
    self:AddChild(Child, "goes")
end

function Main:Fill()
    local entity = xg.entities:Create(Bag { label = "bag", spots = { { 1, 2 } } })
    local bag, key = xg.entities:Get(entity, Bag), {}
    self.all = setmetatable({ 1.5, -3, "text", true, false, [key] = key, [Bag] = self, [0.5] = self.made.act }, Class)
    self.all.views = { bag, bag.spots[1], self.at, self.board, xg.entities:Resource(xg.TimeScale) }
    self.all.others = { bag:Copy(), coroutine.create(print), coroutine.wrap(print), math.max, self:GetModule("goes") }
    self.board.listener, self.removed = nil, nil
    self:Remove(self:Find("goes"))
end

--- Uses whatever a save has put there.
local function Touch(value, seen)
    if value == nil or value ~= value or seen[value] then return end
    seen[value] = true
    tostring(value)
    pcall(function() value.x = value.x end)
    pcall(function() return value:Copy(), #value end)
    pcall(coroutine.resume, value)
    if type(value) ~= "table" or value == _G then return end
    pcall(function() for _, item in ipairs(value) do Touch(item, seen) end end)
    for _, name in ipairs { "views", "others", "act", "at" } do Touch(rawget(value, name), seen) end
end

function Main:Update()
    self.tick = self.tick + 1
    if self.tick == 1 then self:Fill() end
    if self.tick <= 3 then return end
    for _, name in ipairs { "all", "made", "constant", "board" } do Touch(self[name], {}) end
    local all = self.all
    if all.kind == "class" and all.views[2].y == 2 and all.others[1].label == "bag" then print("all is there") end
end
