-- The balls: steering, dashing and colliding. The computer plays each one until its player presses something.

local tactics = require("tactics")
local types = require("types")
local E, Vec3 = xg.entities, xg.Vec3

local fighters = E:Query(types.Fighter, xg.Read(xg.Transform), xg.RigidBody)

---@class duel.Fighters
local Fighters = xg.Module("duel.Fighters", { push = 30.0, dashSpeed = 9.0, radius = 0.7 })

---@param color xg.Color
---@param factor number
local function Brighter(color, factor) return xg.Color { r = color.r * factor, g = color.g * factor, b = color.b * factor } end

---@param position xg.Vec3
---@param count integer
---@param color xg.Color
local function Sparks(position, count, color)
    E:Create(xg.Transform { position = position }, xg.ParticleEmitter {
        rate = 0, burst = count, destroyWhenDone = true, lifetime = 0.45, speed = 8, spread = 1.6, drag = 3,
        gravity = { 0, -12, 0 }, startSize = 0.34, endSize = 0.04, startColor = color, additive = true,
    })
end

function Fighters:Init()
    self.actions, self.physics = self:Require(xg.Actions), self:Require(xg.Physics)
    self.audio, self.devices = self:Require(xg.Audio), self:Require(xg.InputDevices)
    self.round = self:Require(types.Round)
    self:On(types.RoundStarted, self.Place)
end

function Fighters:Place()
    for number, player in ipairs(types.players) do
        local angle, width = (number / 2 + 0.25) * math.pi, 2 * self.radius
        E:Create(xg.Transform { position = { math.cos(angle) * 5, 3, math.sin(angle) * 5 }, scale = { width, width, width } },
            xg.MeshRenderer { mesh = "builtin:sphere", material = "ball.material.json", tint = player.color },
            xg.Collider { shape = "Sphere", friction = 0.9, bounce = 0.35, reportContacts = true },
            xg.RigidBody { mass = 2, drag = 0.7, angularDrag = 0.9 },
            xg.ParticleEmitter {
                rate = 40, lifetime = 0.5, speed = 0.2, radius = 0.25, startSize = 0.5, endSize = 0.05,
                startColor = Brighter(player.color, 1.6), endColor = player.color:WithAlpha(0),
            },
            types.Fighter { player = number - 1 }, types.Loose)
    end
end

---@param dt number
function Fighters:Update(dt)
    local round, actions, seen = self.round, self.actions, tactics.Look()
    for player = 0, #types.players - 1 do
        if actions:Stick("across", "along", player):Length() > 0.5 or actions:WasPressed("dash", player) then
            round.joined[player + 1] = true
        end
    end
    if round.phase ~= "Ready" then
        fighters:Each(function(fighter, place, body)
            fighter.charge = math.max(fighter.charge - dt, 0)
            self:Steer(fighter, place, body, self:Intent(seen, fighter.player))
        end)
    end
    for _, contact in ipairs(self.physics:Contacts()) do
        if contact.kind == "Began" and contact.speed > 2.5 then self:Collide(contact) end
    end
end

---@param seen table<integer, duel.Seen>
---@param player integer
---@return number x, number z, boolean dashes
function Fighters:Intent(seen, player)
    if not self.round.joined[player + 1] then
        local x, z, mayDash = tactics.Choose(seen, player, self.round.radius)
        return x, z, mayDash and math.random() < 0.06
    end
    local stick = self.actions:Stick("across", "along", player)
    return stick.x, stick.y, self.actions:WasPressed("dash", player)
end

---@param fighter duel.Fighter
---@param place xg.Transform
---@param body xg.RigidBody
---@param x number
---@param z number
---@param dashes boolean
function Fighters:Steer(fighter, place, body, x, z, dashes)
    local way = Vec3(x, 0, z)
    if place.position.y < 0 or way:Length() == 0 then return end
    body.force = way * self.push
    if not dashes or fighter.charge > 0 then return end
    fighter.charge = types.dashSeconds
    body.velocity = body.velocity + way:Normalize() * self.dashSpeed
    Sparks(place.position, 14, Brighter(types.players[fighter.player + 1].color, 5))
    self.audio:Play("sounds/dash.wav", { volume = 0.6, pitchVariation = 0.1 })
end

--- Two balls throw each other further than a bounce would. The one that dashed last wins.
---@param contact xg.Contact
function Fighters:Collide(contact)
    if not (E:IsAlive(contact.a) and E:IsAlive(contact.b)) then return end
    self.audio:Play("sounds/hit.wav", { volume = math.min(contact.speed / 12, 1), pitchVariation = 0.15 })
    local a, b = E:Get(contact.a, types.Fighter), E:Get(contact.b, types.Fighter)
    if not (a and b) then return end
    local shove = Vec3(contact.normal.x, 0, contact.normal.z) * contact.speed
    self.physics:AddImpulse(contact.a, shove * (b.charge > a.charge and -1.1 or -0.5))
    self.physics:AddImpulse(contact.b, shove * (a.charge > b.charge and 1.1 or 0.5))
    for _, fighter in ipairs { a, b } do self.devices:Rumble(0.7, 0.4, 0.15, fighter.player) end
    Sparks(contact.point, 26, xg.Color { r = 6, g = 4, b = 1.2 })
end
