-- Draws the court. Drawing only reads, so the game is the same with any renderer or none.

local palette = require("palette")
local player = require("player")
local types = require("types")
local Body, Spark, court, Vec2 = types.Body, types.Spark, types.court, xg.Vec2

---@class breakout.View
local View = xg.Module("breakout.View")

local bricks = xg.entities:Query(xg.Read(Body), xg.Read(types.Brick))
local balls = xg.entities:Query(xg.Read(Body), xg.Read(types.Ball))
local gifts = xg.entities:Query(xg.Read(Body), xg.Read(types.Gift))
local sparks = xg.entities:Query(xg.Read(Body), xg.Read(Spark), xg.Without(types.Popup))
local popups = xg.entities:Query(xg.Read(Body), xg.Read(Spark), xg.Read(types.Popup))
local middle = Vec2(0.5, 0.5)

function View:Init()
    self.session = self:Require(types.Session)
    self.canvas, self.engine = self:Require(xg.Canvas), self:Require(xg.Engine)
end

---@param texture string
---@param position xg.Vec2
---@param size xg.Vec2
---@param color xg.Color
function View:Stamp(texture, position, size, color)
    local file = "textures/" .. texture .. ".png"
    self.canvas:AddSprite { texture = file, position = position, size = size, pivot = middle, color = color }
end

--- A pill whose ends stay round at any width.
---@param position xg.Vec2
---@param size xg.Vec2
---@param color xg.Color
function View:Pill(position, size, color)
    local left, cap = position - size / 2, size.y / 2
    for _, part in ipairs { { cap, 0, 0.25 }, { size.x - 2 * cap, 0.25, 0.75 }, { cap, 0.75, 1 } } do
        self.canvas:AddSprite { texture = "textures/pill.png", position = left, size = Vec2(part[1], size.y),
            uvMin = Vec2(part[2], 0), uvMax = Vec2(part[3], 1), color = color }
        left.x = left.x + part[1]
    end
end

---@param blend number how far the frame is from the tick before to the latest
function View:Draw(blend)
    local time, shake = self.engine:TickCount() / self.engine:TickRate(), self:GetModule("../effects").shake
    local lag = (1 - blend) / self.engine:TickRate()
    self.canvas:SetView { anchor = Vec2(0.5, 0), height = court.bottom,
        origin = Vec2(math.sin(time * 90), math.cos(time * 70)) * shake }
    self:DrawCourt(time)
    self:DrawBricks()
    self:DrawSparks()
    self:DrawPieces(lag)
end

---@param time number
function View:DrawCourt(time)
    local canvas, width = self.canvas, court.right - court.left
    local hue = palette.hues[(self.session.level + 4) % #palette.hues + 1]
    canvas:AddRect(Vec2(-4000, -100), Vec2(8000, 1000), palette.night)
    canvas:AddRect(Vec2(court.left, court.top), Vec2(width, 800), palette.court)
    self:Stamp("glow", Vec2(200 * math.sin(time / 5), 760), Vec2(2400, 1300), hue:WithAlpha(0.11))
    for star = 1, 90 do
        local depth = 0.3 + star % 7 / 10
        local at = Vec2(star * star * 37 % 1500 - 750, (star * 263 + time * 14 * depth) % court.bottom)
        self:Stamp("glow", at, Vec2(8, 8) * depth, palette.white:WithAlpha(depth * (0.5 + 0.3 * math.sin(time + star))))
    end

    local line = palette.rail:WithAlpha(0.018)
    for x = court.left + 46, court.right - 1, 46 do canvas:AddRect(Vec2(x, court.top), Vec2(1, 800), line) end
    for y = court.top + 46, court.bottom, 46 do canvas:AddRect(Vec2(court.left, y), Vec2(width, 1), line) end
    for _, layer in ipairs { { 9, 0.02 }, { 4, 0.08 }, { 1.5, 1 } } do
        local reach, color = layer[1], palette.rail:WithAlpha(layer[2])
        canvas:AddRect(Vec2(court.left - reach, court.top - reach), Vec2(width + 2 * reach, 2 * reach), color)
        canvas:AddRect(Vec2(court.left - reach, court.top + reach), Vec2(2 * reach, 800), color)
        canvas:AddRect(Vec2(court.right - reach, court.top + reach), Vec2(2 * reach, 800), color)
    end
end

--- One pass for each texture, so that each is one draw.
function View:DrawBricks()
    ---@param brick breakout.Brick
    local function Size(brick) return types.brickSize * math.max(0, math.min(brick.age * 6, 1)) end
    bricks:Each(function(body, brick)
        self:Stamp("glow", body.position, Size(brick) * Vec2(2.8, 4.6), brick.color:WithAlpha(0.09))
    end)
    bricks:Each(function(body, brick)
        local color = brick.color:Lerp(palette.white, brick.flash)
        self:Stamp("brick", body.position, Size(brick) * (1 + brick.flash / 8), color)
    end)
    bricks:Each(function(body, brick)
        if brick.damage == 0 then return end
        self:Stamp("cracks", body.position, Size(brick), palette.white:WithAlpha(0.4 + 0.25 * brick.damage))
    end)
end

function View:DrawSparks()
    sparks:Each(function(body, spark)
        local left = 1 - spark.age / spark.seconds
        local size = spark.size * left
        self:Stamp("disc", body.position, Vec2(size, size), spark.color:WithAlpha(spark.color.a * left))
    end)
    popups:Each(function(body, spark, popup)
        local color = spark.color:WithAlpha(math.max(0, 1 - (spark.age / spark.seconds) ^ 2))
        self.canvas:AddText(popup.text, body.position, { size = 18, pivot = middle, color = color })
    end)
end

---@param lag number seconds by which the frame is behind the latest tick
function View:DrawPieces(lag)
    gifts:Each(function(body, gift)
        local at, color = body.position - body.velocity * lag, palette.powers[gift.power]
        self:Stamp("glow", at, Vec2(170, 100), color:WithAlpha(0.2))
        self:Pill(at, Vec2(62, 22), color)
        self.canvas:AddText(gift.power:upper(), at, { size = 14, pivot = middle, color = palette.night })
    end)

    local body, paddle = player.Paddle()
    local at = body.position + Vec2(0, 5 * paddle.squash)
    local size = Vec2(paddle.width + 10 * paddle.squash, types.paddleHeight)
    self:Stamp("glow", at, size * Vec2(2.6, 7), palette.paddle:WithAlpha(0.16 + 0.25 * paddle.squash))
    self:Pill(at, size, palette.paddle:Lerp(palette.white, paddle.squash))

    balls:Each(function(ballBody, ball)
        local centre, diameter = ballBody.position - ballBody.velocity * lag, 2 * types.ballRadius
        local glow = ball.fireSeconds > 0 and palette.fire or palette.paddle
        self:Stamp("glow", centre, Vec2(96, 96), glow:WithAlpha(0.45))
        self:Stamp("disc", centre, Vec2(diameter, diameter), palette.white)
    end)
end
