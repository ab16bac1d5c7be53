-- The score, the lives, and what is written over the court between rounds.

local levels = require("levels")
local palette = require("palette")
local types = require("types")
local court, Vec2 = types.court, xg.Vec2

---@class breakout.Hud
local Hud = xg.Module("breakout.Hud")

local balls = xg.entities:Query(xg.Read(types.Ball, "held"))

---@type table<breakout.Phase, string[]> a heading, then what the player can do
local banners = {
    Title = { "BREAKOUT", "Space to play", "Move with the arrows, A and D, or the mouse" },
    Cleared = { "CLEARED" },
    Lost = { "GAME OVER", "Space to try again", "Escape for the menu" },
    Won = { "YOU WIN", "Space to play again", "Escape for the menu" },
}

function Hud:Init()
    self.canvas, self.session = self:Require(xg.Canvas), self:Require(types.Session)
end

---@param text string|integer
---@param position xg.Vec2
---@param size number
---@param color xg.Color
---@param align number from 0 for left to 1 for right
function Hud:Write(text, position, size, color, align)
    self.canvas:AddText(tostring(text), position, { size = size, color = color, pivot = Vec2(align, 0.5) })
end

function Hud:Draw()
    local session = self.session
    self.canvas:SetView { anchor = Vec2(0.5, 0), height = court.bottom }
    if banners[session.phase] then self:DrawBanner(table.unpack(banners[session.phase])) end

    self:Write("SCORE", Vec2(court.left, 15), 12, palette.dim, 0)
    self:Write(session.score, Vec2(court.left, 38), 28, palette.white, 0)
    self:Write("BEST", Vec2(court.left + 150, 15), 12, palette.dim, 0)
    self:Write(session.best, Vec2(court.left + 150, 38), 28, palette.dim, 0)
    self:Write(("LEVEL %d OF %d"):format(session.level, #levels), Vec2(0, 15), 12, palette.dim, 0.5)
    self:Write(levels[session.level].name, Vec2(0, 38), 24, palette.white, 0.5)
    if session.streak > 1 then
        self:Write("×" .. math.min(session.streak, 8), Vec2(200, 34), 30, palette.hues[3], 0.5)
    end
    self:Write("BALLS", Vec2(court.right, 15), 12, palette.dim, 1)
    for life = 1, session.lives do
        self.canvas:AddSprite { texture = "textures/disc.png", position = Vec2(court.right + 6 - 22 * life, 30),
            size = Vec2(16, 16), color = palette.paddle }
    end

    if session.phase ~= "Playing" then return end
    balls:EachValues(function(held)
        if held then self:Write("Space to launch", Vec2(0, 560), 20, palette.dim, 0.5) end
    end)
end

---@param heading string
---@param prompt? string
---@param help? string
function Hud:DrawBanner(heading, prompt, help)
    local canvas, seconds, style = self.canvas, self.session.seconds, { size = 104 }
    if prompt then canvas:AddRect(Vec2(-4000, 0), Vec2(8000, court.bottom), palette.night:WithAlpha(0.6)) end
    local x = -canvas:MeasureText(heading, style).x / 2
    for place, letter in heading:gmatch("()(.)") do
        local hue = palette.hues[(place - 1) % #palette.hues + 1]
        self:Write(letter, Vec2(x, 420 + 6 * math.sin(seconds * 3 - place * 0.6)), style.size, hue, 0)
        x = x + canvas:MeasureText(letter, style).x
    end
    local pulse = palette.white:WithAlpha(0.7 + 0.3 * math.sin(seconds * 5))
    if prompt then self:Write(prompt, Vec2(0, 520), 30, pulse, 0.5) end
    if help then self:Write(help, Vec2(0, 566), 18, palette.dim, 0.5) end
end
