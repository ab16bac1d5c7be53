-- Slimes crawl, and bats fly as lifts do in props.lua. Landing on either squashes it, and any other touch hurts.

local effects = require("effects")
local types = require("types")
local E = xg.entities

---@class cavern.Enemies
local Enemies = xg.Module("cavern.Enemies", { bounceSpeed = 240.0 })

local crawlers = E:Query(types.Crawler, xg.Character2D, xg.SpriteRenderer, xg.Read(xg.Transform))
local enemies = E:Query(xg.Read(types.Enemy), xg.Read(xg.Transform))

function Enemies:Init()
    self.session, self.physics = self:Require(types.Session), self:Require(xg.Physics2D)
    self:On(xg.SpriteEvent, function(_, event)
        if event.kind == "Finished" and event.clip == "squash" then E:Destroy(event.entity) end
    end)
end

function Enemies:Update()
    crawlers:Each(function(crawler, body, sprite, place)
        local way = crawler.speed < 0 and -1 or 1
        local ahead = { place.position.x + 7 * way, place.position.y + 8 }
        local floor = self.physics:CastRay(ahead, { 0, -11 }, { layers = 1 })
        local isLevel = floor.entity and floor.normal.y > 0.9
        if body.wall == way or body.grounded and not isLevel then crawler.speed = -crawler.speed end
        body.move.x, sprite.flipX = crawler.speed, crawler.speed < 0
    end)

    local feet, body = types.PositionOf(self.session.hero), E:Get(self.session.hero, xg.Character2D)
    enemies:Each(function(enemy, place, entity)
        local across, up = feet.x - place.position.x, feet.y - place.position.y - enemy.middle
        if math.abs(across) > 9 or up > 6 or up < -17 or not self.session:IsInPlay() then return end
        if body.velocity.y < 0 and up > -3 then
            body.jump = self.bounceSpeed
            self:Squash(entity, enemy.points)
        else
            self:SendToAll(types.Hurt { from = place.position })
        end
    end)
end

---@param entity xg.Entity
---@param points integer
function Enemies:Squash(entity, points)
    self.session.score = self.session.score + points
    for _, component in ipairs { types.Enemy, types.Crawler, types.Patrol, xg.Character2D } do
        if E:Has(entity, component) then E:Remove(entity, component) end
    end
    self:Require(xg.World):PlaySprite(entity, "squash")
    effects.Play(self, "stomp")
    effects.Burst(self, "splat", types.PositionOf(entity))
end
