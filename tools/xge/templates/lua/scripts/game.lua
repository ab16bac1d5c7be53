-- Components. The scenes give them to entities.
local Ball = xg.Component("Game.Ball")
local Coin = xg.Component("Game.Coin", { points = 1 })

-- A message.
local Collected = xg.Message("Game.Collected", { points = 0 })

local balls = xg.entities:Query(xg.Transform, xg.With(Ball))
local coins = xg.entities:Query(xg.Transform, xg.Read(Coin))

-- Modules. project.json arranges them in a tree.
---@class Game.Mover
local Mover = xg.Module("Game.Mover", { speed = 5.0 })

---@param dt number
function Mover:Update(dt)
    local actions, ball = self:Require(xg.Actions), xg.Vec3()
    balls:Each(function(place)
        place.position = place.position + xg.Vec3(actions:Axis("across"), 0, actions:Axis("along")) * (self.speed * dt)
        ball = place.position:Copy()
    end)
    coins:Each(function(place, coin, entity)
        place.rotation = xg.Math.FromEuler(3 * dt, 0) * place.rotation
        if place.position:Distance(ball) > 0.8 then return end
        self:Send(Collected { points = coin.points }, xg.Route.ToParent())
        xg.entities:Destroy(entity)
    end)
end

---@class Game.Score
local Score = xg.Module("Game.Score", { points = 0 })

function Score:Init()
    self:On(Collected, function(_, collected) self.points = self.points + collected.points end)
end

function Score:Draw() self:Require(xg.Canvas):AddText("Score " .. self.points, { 20, 20 }, { size = 32 }) end

-- What --autoplay adds. It presses keys, as a player would.
---@class Game.Bot
local Bot = xg.Module("Game.Bot")

function Bot:Update()
    local ball, way, keys = xg.Vec3(), xg.Vec3(), self:Require(xg.InputQueue)
    balls:Each(function(place) ball = place.position:Copy() end)
    coins:Each(function(place) way = place.position - ball end)
    keys:Hold("A", way.x < -0.2)
    keys:Hold("D", way.x > 0.2)
    keys:Hold("W", way.z < -0.2)
    keys:Hold("S", way.z > 0.2)
end
