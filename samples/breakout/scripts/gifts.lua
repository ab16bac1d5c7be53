-- Capsules that fall from some bricks, and give a power to the paddle that catches them.

local player = require("player")
local types = require("types")
local Body, Gift, court = types.Body, types.Gift, types.court

---@class breakout.Gifts
local Gifts = xg.Module("breakout.Gifts", {
    chance = xg.Field { 0.14, range = { 0, 1 } },
    powers = xg.Field {
        { "Wide", "Wide", "Wide", "Split", "Split", "Split", "Fire", "Fire", "Life" },
        type = "breakout.Power[]",
    },
})

local gifts = xg.entities:Query(Body, xg.Read(Gift))

function Gifts:Init()
    self.session = self:Require(types.Session)
    self:On(types.BrickDamaged, self.OnBrickDamaged)
end

---@param damaged breakout.BrickDamaged
function Gifts:OnBrickDamaged(damaged)
    if damaged.points == 0 or #self.powers == 0 or math.random() >= self.chance then return end
    xg.entities:Create(Body { position = damaged.position, velocity = xg.Vec2(0, 190) },
        Gift { power = self.powers[math.random(#self.powers)] })
end

---@param dt number
function Gifts:Update(dt)
    local phase = self.session.phase
    local paddleBody, paddle = player.Paddle()
    ---@param body breakout.Body
    ---@param gift breakout.Gift
    ---@param entity xg.Entity
    gifts:Each(function(body, gift, entity)
        body.position = body.position + body.velocity * dt
        local apart = body.position - paddleBody.position
        local isCaught = phase == "Playing" and math.abs(apart.x) < paddle.width / 2 + 30 and math.abs(apart.y) < 20
        if isCaught then self:SendToAll(types.GiftCaught { position = body.position, power = gift.power }) end
        if isCaught or phase ~= "Playing" or body.position.y > court.bottom + 20 then xg.entities:Destroy(entity) end
    end)
end
