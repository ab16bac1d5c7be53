-- The floor, which falls away ring by ring, the crates on it, and the sea below.

local types = require("types")
local E, Vec3 = xg.entities, xg.Vec3

local slabSize, rings = 1.8, 4
local slabs = E:Query(xg.Read(types.Slab), xg.MeshRenderer, xg.Without(xg.RigidBody))
local bodies = E:Query(xg.Read(xg.Transform), xg.With(xg.RigidBody))

---@class duel.Ring
local Ring = xg.Module("duel.Ring", { secondsForRing = 7.0, warningSeconds = 2.0, crates = 5 })

---@param shade number
---@param heat number from 0 for stone to 1 for a slab that is about to fall
local function SlabTint(shade, heat)
    return xg.Color { r = shade * (0.95 + heat * 0.7), g = shade * (0.76 - heat * 0.6), b = shade * (0.42 - heat * 0.4) }
end

function Ring:Init()
    self.audio, self.round = self:Require(xg.Audio), self:Require(types.Round)
    self:On(types.RoundStarted, self.Build)
end

function Ring:Build()
    for row = -rings, rings do
        for column = -rings, rings do
            local ring = math.floor(math.sqrt(row * row + column * column) + 0.5)
            if ring <= rings then self:AddSlab(Vec3(column * slabSize, -0.6, row * slabSize), ring) end
        end
    end
    for crate = 1, self.crates do
        local angle, distance = (crate + math.random()) / self.crates * 2 * math.pi, 1.8 + math.random()
        local position = Vec3(math.cos(angle) * distance, 1 + crate * 0.6, math.sin(angle) * distance)
        E:Create(xg.Transform { position = position, rotation = xg.Math.FromEuler(angle, 0) },
            xg.MeshRenderer { mesh = "builtin:cube", material = "crate.material.json" },
            xg.Collider { friction = 0.4 }, xg.RigidBody { mass = 0.6 }, types.Loose)
    end
end

---@param position xg.Vec3
---@param ring integer
function Ring:AddSlab(position, ring)
    local shade = (ring % 2 == 0 and 0.95 or 0.62) + 0.1 * math.random()
    E:Create(xg.Transform { position = position, scale = { slabSize, 1.2, slabSize } },
        xg.MeshRenderer { mesh = "builtin:cube", material = "slab.material.json", tint = SlabTint(shade, 0) },
        xg.Collider { friction = 0.9 }, types.Slab { ring = ring, shade = shade }, types.Loose)
end

function Ring:Update()
    local round = self.round
    if round.phase ~= "Over" then self:Crumble(round.phase == "Fight" and round.seconds or 0) end
    bodies:Each(function(place, entity)
        if place.position.y > types.seaLevel then return end
        if E:Has(entity, types.Fighter) then self.audio:Play("sounds/splash.wav") end
        E:Create(xg.Transform { position = place.position }, xg.ParticleEmitter {
            rate = 0, burst = 24, destroyWhenDone = true, lifetime = 0.9, speed = 9, spread = 0.45, radius = 0.6,
            gravity = { 0, -18, 0 }, startSize = 0.7, endSize = 0.2, startColor = { r = 0.8, g = 0.95, b = 1 },
        })
        E:Destroy(entity)
    end)
end

--- The outermost ring glows, and then falls. In the end, so does the middle.
---@param seconds number
function Ring:Crumble(seconds)
    local outermost = rings - math.floor(seconds / self.secondsForRing)
    local left = self.secondsForRing - seconds % self.secondsForRing
    local isWarned = left < self.warningSeconds
    self.round.radius = (outermost + (isWarned and -0.7 or 0.3)) * slabSize
    if not isWarned and left < self.secondsForRing - 0.1 then return end

    local heat, hasFallen = (1 - left / self.warningSeconds) * (0.75 + 0.25 * math.sin(seconds * 22)), false
    slabs:Each(function(slab, renderer, entity)
        if slab.ring == outermost and isWarned then renderer.tint = SlabTint(slab.shade, heat) end
        if slab.ring <= outermost then return end
        hasFallen = true
        E:Add(entity, xg.RigidBody { mass = 20, gravityScale = 0.4 + 0.6 * math.random() })
        E:Get(entity, xg.Collider).size = { 0.9, 1, 0.9 } -- or it would stick between its neighbours
    end)
    if hasFallen then self.audio:Play("sounds/crumble.wav") end
end
