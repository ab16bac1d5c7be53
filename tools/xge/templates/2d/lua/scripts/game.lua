local E = xg.entities

-- Components. An object of assets/level.tmx becomes the prefab in scenes/ that its class names, which has these.
local Hero = xg.Component("Game.Hero")
local Coin = xg.Component("Game.Coin", { points = 1 })

-- A message.
local Collected = xg.Message("Game.Collected", { points = 0 })

local heroes = E:Query(xg.Read(xg.Transform), xg.Character2D, xg.SpriteRenderer, xg.With(Hero))
local maps, cameras = E:Query(xg.Read(xg.TileMap)), E:Query(xg.Camera2D)

-- Modules. project.json arranges them in a tree.
---@class Game.Mover
local Mover = xg.Module("Game.Mover", { speed = 120.0, jumpSpeed = 330.0 })

function Mover:Update()
    local actions = self:Require(xg.Actions)
    heroes:Each(function(_, body, sprite, hero)
        body.move.x = actions:Axis("across") * self.speed
        if body.grounded and actions:WasPressed("jump") then body.jump = self.jumpSpeed end
        if body.move.x ~= 0 then sprite.flipX = body.move.x < 0 end
        self:Require(xg.World):PlaySprite(hero, not body.grounded and "jump" or body.move.x ~= 0 and "run" or "idle")
    end)

    for _, contact in ipairs(self:Require(xg.Physics2D):Contacts()) do
        if contact.kind == "Began" then
            self:Collect(contact.a, contact.b)
            self:Collect(contact.b, contact.a)
        end
    end

    -- The camera shows nothing outside the map.
    maps:Each(function(map)
        cameras:Each(function(camera) camera.limitMin, camera.limitMax = map.min, map.max end)
    end)
end

---@param hero xg.Entity?
---@param other xg.Entity?
function Mover:Collect(hero, other)
    if not (other and E:Has(hero, Hero) and E:Has(other, Coin)) then return end
    self:Send(Collected { points = E:Get(other, Coin).points }, xg.Route.ToParent())
    E:Destroy(other)
end

---@class Game.Score
local Score = xg.Module("Game.Score", { points = 0 })

function Score:Init()
    self:On(Collected, function(_, collected) self.points = self.points + collected.points end)
end

function Score:Draw()
    local canvas = self:Require(xg.Canvas)
    canvas:SetView(self:Require(xg.Cameras2D):HudView())
    canvas:AddText("Score " .. self.points, { 20, 4 }, { size = 10 })
end

-- What --autoplay adds. It presses keys, as a player would: it runs right, and jumps at each step.
---@class Game.Bot
local Bot = xg.Module("Game.Bot")

function Bot:Update()
    local tiles, keys = self:Require(xg.Tiles), self:Require(xg.InputQueue)
    local ground = tiles:Layer("Ground")
    heroes:Each(function(place, body)
        local ahead = tiles:CellAt(ground, { place.position.x + 12, place.position.y + 24 })
        keys:Hold("D", true)
        keys:Hold("Space", body.grounded and tiles:Describe(ground, ahead.x, ahead.y).solid)
    end)
end
