-- The hero: running, jumping, being hurt, and telling the other modules what it touches.

local effects = require("effects")
local types = require("types")
local E = xg.entities

---@class cavern.Player
local Player = xg.Module("cavern.Player", {
    runSpeed = 100.0,
    jumpSpeed = 310.0,
    grip = xg.Field { 1100.0, tooltip = "How quickly it gains and loses speed." },
})

local leeway = 0.1 -- seconds by which a jump may come early or late
local stunSeconds, safeSeconds = 0.25, 1.5

function Player:Init()
    self.session, self.actions = self:Require(types.Session), self:Require(xg.Actions)
    self.world, self.physics = self:Require(xg.World), self:Require(xg.Physics2D)
    self:On(types.Hurt, self.OnHurt)
    self:On(xg.SpriteEvent, function(_, event)
        if event.name == "step" then effects.Burst(self, "dust", types.PositionOf(event.entity)) end
    end)
end

---@param dt number
function Player:Update(dt)
    local entity = self.session.hero
    local hero, body = E:Get(entity, types.Hero), E:Get(entity, xg.Character2D) --[[@as xg.Character2D]]
    hero.sinceHurt = hero.sinceHurt + dt
    if hero.sinceHurt > stunSeconds then self:Steer(hero, body, dt) end

    local sprite, isRunning = E:Get(entity, xg.SpriteRenderer), math.abs(body.move.x) > 5
    if isRunning and hero.sinceHurt > stunSeconds then sprite.flipX = body.move.x < 0 end
    sprite.visible = self.session.hearts > 0 and (hero.sinceHurt > safeSeconds or hero.sinceHurt % 0.16 < 0.1)
    local inAir, onGround = body.velocity.y > 0 and "jump" or "fall", isRunning and "run" or "idle"
    self.world:PlaySprite(entity, body.grounded and onGround or inAir)

    for _, contact in ipairs(self.physics:Contacts()) do
        local other = contact.a == entity and contact.b or contact.b == entity and contact.a
        if other and contact.kind == "Began" and E:IsAlive(other) then self:Touch(other) end
    end
end

---@param hero cavern.Hero
---@param body xg.Character2D
---@param dt number
function Player:Steer(hero, body, dt)
    local actions, isInPlay = self.actions, self.session:IsInPlay()
    local wanted, most = isInPlay and actions:Axis("across") * self.runSpeed or 0, self.grip * dt
    body.move.x = body.move.x + math.max(-most, math.min(wanted - body.move.x, most))

    hero.sinceGround = body.grounded and 0 or hero.sinceGround + dt
    hero.sincePress = isInPlay and actions:WasPressed("jump") and 0 or hero.sincePress + dt
    if hero.sincePress < leeway and hero.sinceGround < leeway then
        hero.sinceGround, hero.sincePress = leeway, leeway
        if actions:IsDown("down") then
            body.drop = true
        else
            body.jump = self.jumpSpeed
            effects.Play(self, "jump")
        end
    end
    -- Letting go early makes a short jump.
    body.gravityScale = body.velocity.y > 0 and not actions:IsDown("jump") and 2.5 or 1
end

---@param other xg.Entity
function Player:Touch(other)
    local tiles = E:Get(other, xg.TileTrigger)
    if not tiles then
        self:SendToAll(types.Touched { entity = other })
    elseif tiles.name == "hazard" and self.session.hearts > 0 then
        local entity = self.session.hero
        self:LoseHeart()
        if self.session.hearts == 0 then return end
        local body = E:Get(entity, xg.Character2D)
        body.move.x, body.velocity.y = 0, 0
        self.world:Teleport(entity, E:Get(entity, types.Hero).home)
    end
end

---@param hurt cavern.Hurt
function Player:OnHurt(hurt)
    local entity = self.session.hero
    if not self.session:IsInPlay() or E:Get(entity, types.Hero).sinceHurt < safeSeconds then return end
    local body = E:Get(entity, xg.Character2D)
    body.move.x, body.jump, body.gravityScale = types.PositionOf(entity).x < hurt.from.x and -80 or 80, 150, 1
    self:LoseHeart()
end

function Player:LoseHeart()
    local session = self.session
    session.hearts = session.hearts - 1
    E:Get(session.hero, types.Hero).sinceHurt = 0
    print(("ouch; hearts left: %d"):format(session.hearts))
    effects.Play(self, "hurt")
    effects.Burst(self, "splat", types.PositionOf(session.hero))
    self:Require(xg.Cameras2D):Shake(3)
    if session.hearts == 0 then self:SendToAll(types.HeartsGone) end
end
