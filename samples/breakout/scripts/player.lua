-- The paddle, which follows the keys, a stick or the mouse.

local types = require("types")
local Body, Paddle, court = types.Body, types.Paddle, types.court

---@class breakout.Player
local Player = xg.Module("breakout.Player", { speed = 820.0, narrow = 120.0, wide = 190.0 })

local paddles = xg.entities:Query(Body, Paddle)

function Player:Init()
    self.session = self:Require(types.Session)
    self.actions, self.input = self:Require(xg.Actions), self:Require(xg.Input)
    self:On(types.GiftCaught, self.OnGiftCaught)
    self:On(types.Serve, self.OnServe)
    if paddles:Count() == 0 then xg.entities:Create(Body { position = xg.Vec2(0, court.paddleY) }, Paddle) end
end

---@param dt number
function Player:Update(dt)
    ---@param body breakout.Body
    ---@param paddle breakout.Paddle
    paddles:Each(function(body, paddle)
        paddle.wideSeconds = math.max(paddle.wideSeconds - dt, 0)
        paddle.squash = math.max(paddle.squash - 5 * dt, 0)
        paddle.width = paddle.width + ((paddle.wideSeconds > 0 and self.wide or self.narrow) - paddle.width) * 10 * dt

        local x = body.position.x + self.actions:Axis("across") * self.speed * dt
        if self.input:MouseDelta().x ~= 0 then
            local screen = self.input:ScreenSize()
            x = (self.input:MousePosition().x - screen.x / 2) * court.bottom / screen.y
        end
        body.position.x = math.max(court.left + paddle.width / 2, math.min(x, court.right - paddle.width / 2))
    end)
end

---@param caught breakout.GiftCaught
function Player:OnGiftCaught(caught)
    if caught.power == "Wide" then paddles:Each(function(_, paddle) paddle.wideSeconds = 15 end) end
end

function Player:OnServe()
    paddles:Each(function(_, paddle) paddle.wideSeconds = 0 end)
end

local player = {}

---@return breakout.Body, breakout.Paddle
function player.Paddle()
    local entity = paddles:Entities()[1]
    return xg.entities:Get(entity, Body), xg.entities:Get(entity, Paddle)
end

return player
