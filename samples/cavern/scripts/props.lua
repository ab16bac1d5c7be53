-- Lifts, flames, gems, crates and checkpoints.

local effects = require("effects")
local types = require("types")
local E = xg.entities

---@class cavern.Props
local Props = xg.Module("cavern.Props", { cratePoints = 30, seconds = 0.0 })

local patrols = E:Query(types.Patrol, xg.Transform)
local flames = E:Query(xg.Read(types.Flicker), xg.Light2D)

function Props:Init()
    self.session, self.tiles = self:Require(types.Session), self:Require(xg.Tiles)
    self:On(types.Touched, self.OnTouched)
end

---@param dt number
function Props:Update(dt)
    self.seconds = self.seconds + dt
    -- A lift is a kinematic body, so moving its Transform carries whoever stands on it.
    patrols:Each(function(patrol, place)
        if #patrol.route == 0 then return end
        patrol.age = patrol.age + dt
        local share = (1 - math.cos(math.pi * patrol.age / patrol.seconds)) / 2
        local point = patrol.route[1]:Lerp(patrol.route[#patrol.route], share)
        place.position = { point.x, point.y, 0 }
    end)
    flames:Each(function(flicker, light, entity)
        local time = self.seconds + entity % 17
        light.intensity = flicker.intensity * (1 + 0.08 * math.sin(time * 11) + 0.05 * math.sin(time * 23))
    end)
    if E:Get(self.session.hero, xg.Character2D).ceiling then self:BreakCrate() end
end

--- A changed tile is state: it is saved and rewound with the rest.
function Props:BreakCrate()
    local session, feet = self.session, types.PositionOf(self.session.hero)
    for _, side in ipairs { -3, 3 } do
        local cell = self.tiles:CellAt(session.ground, { feet.x + side, feet.y + 20 })
        if self.tiles:Describe(session.ground, cell.x, cell.y).type == "crate" then
            self.tiles:Set(session.ground, cell.x, cell.y, 0)
            session.score = session.score + self.cratePoints
            local middle = self.tiles:CenterOf(session.ground, cell.x, cell.y)
            effects.Burst(self, "rubble", middle)
            effects.Burst(self, "glitter", middle)
            effects.Play(self, "crumble")
        end
    end
end

---@param touched cavern.Touched
function Props:OnTouched(touched)
    local session, entity = self.session, assert(touched.entity)
    local gem, checkpoint = E:Get(entity, types.Gem), E:Get(entity, types.Checkpoint)
    if gem then
        session.score = session.score + gem.points
        effects.Burst(self, "glitter", types.PositionOf(entity))
        effects.Play(self, "gem")
        E:Destroy(entity)
    elseif checkpoint and not checkpoint.isLit then
        print("a brazier is lit")
        checkpoint.isLit, session.hearts = true, types.mostHearts
        E:Get(session.hero, types.Hero).home = types.PositionOf(entity)
        self:Require(xg.World):PlaySprite(entity, "burn")
        local level = E:Get(entity, xg.SceneMember).scene
        self:Require(xg.Scenes):SpawnAt("scenes/effects/fire.scene.json", { position = { 0, 3, 0 } },
            { parent = entity, scene = level })
        effects.Play(self, "chime")
    end
end
