-- A card for each player, and what is announced between rounds.

local types = require("types")
local Vec2 = xg.Vec2

local fighters = xg.entities:Query(xg.Read(types.Fighter))
local white, night = xg.Color { r = 1, g = 1, b = 1 }, xg.Color { r = 0.01, g = 0.015, b = 0.05 }
local prompts = { "W A S D and Space", "Arrows and Enter", "Third gamepad", "Fourth gamepad" }
local cardSize = Vec2(220, 66)

---@class duel.Hud
local Hud = xg.Module("duel.Hud")

function Hud:Init() self.canvas, self.round = self:Require(xg.Canvas), self:Require(types.Round) end

function Hud:Draw()
    local round, charges = self.round, {}
    fighters:Each(function(fighter) charges[fighter.player + 1] = 1 - fighter.charge / types.dashSeconds end)
    self.canvas:SetView { anchor = Vec2(0.5, 0), height = 720 }
    for number in ipairs(types.players) do
        self:DrawCard(number, Vec2((number - 3) * (cardSize.x + 16) + 8, 14), charges[number])
    end

    if round.phase == "Ready" then
        self:Announce("ROUND " .. round.number, white)
    elseif round.phase == "Fight" and round.seconds < 0.6 then
        self:Announce("GO!", white:WithAlpha(1 - round.seconds / 0.6))
    elseif round.phase == "Over" and round.winner < 0 then
        self:Announce("A DRAW", white)
    elseif round.phase == "Over" then
        local player, isChampion = types.players[round.winner + 1], round.wins[round.winner + 1] >= types.winsNeeded
        self:Announce(player.name .. (isChampion and " IS THE CHAMPION" or " WINS"), player.color)
    end
end

---@param number integer from 1
---@param corner xg.Vec2
---@param charge? number from 0 to 1, or nil for a ball that has sunk
function Hud:DrawCard(number, corner, charge)
    local canvas, player, round = self.canvas, types.players[number], self.round
    local color = player.color:WithAlpha(charge and 1 or 0.35)
    canvas:AddRect(corner, cardSize, night:WithAlpha(0.8))
    canvas:AddRect(corner + Vec2(0, cardSize.y - 5), Vec2(cardSize.x * (charge or 0), 5), color)
    canvas:AddText(player.name, corner + Vec2(12, 6), { size = 26, color = color })
    local who = round.joined[number] and "Player " .. number or "Join: " .. prompts[number]
    canvas:AddText(who, corner + Vec2(12, 37), { size = 15, color = white:WithAlpha(0.6) })
    for win = 1, types.winsNeeded do
        local fill = win <= round.wins[number] and player.color or white:WithAlpha(0.08)
        canvas:AddRect(corner + Vec2(96 + win * 19, 15), Vec2(14, 14), fill)
    end
end

---@param text string
---@param color xg.Color
function Hud:Announce(text, color)
    local pivot = Vec2(0.5, 0.5)
    self.canvas:AddText(text, Vec2(4, 335), { size = 88, color = night:WithAlpha(0.85 * color.a), pivot = pivot })
    self.canvas:AddText(text, Vec2(0, 330), { size = 88, color = color, pivot = pivot })
end
