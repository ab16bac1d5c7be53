-- The hearts, the score, the dialogue box and the banners.

local font = require("font")
local levels = require("levels")
local types = require("types")

---@class cavern.Hud
local Hud = xg.Module("cavern.Hud")

local white, gold, dim = xg.Color.FromSrgb(0xfff8e8), xg.Color.FromSrgb(0xffd23f), xg.Color.FromSrgb(0xb5b8cc)
local night = xg.Color.FromSrgb(0x1a1226)

---@type table<cavern.Phase, string[]> a heading, a line below it, and what the jump key does
local banners = {
    Title = { "Cavern", "Run with the arrows, or A and D", "start" },
    Lost = { "Oh no", "The night goes on", "try again" },
    Won = { "Sunrise!", "Pip has found the Sunstone", "play again" },
}

function Hud:Init()
    self.canvas = self:Require(xg.Canvas) --[[@as xg.Canvas]]
    self.cameras = self:Require(xg.Cameras2D)
    self.session, self.data = self:Require(types.Session), self:Require(xg.PlayerData)
end

function Hud:Draw()
    local canvas, session = self.canvas, self.session
    canvas:SetView(self.cameras:HudView()) -- 320 by 180, over the camera's picture
    if banners[session.phase] then
        self:DrawBanner(table.unpack(banners[session.phase]))
    elseif session.phase == "Cutscene" then
        local height = math.min(session.seconds * 30, 14) // 1
        canvas:AddRect({ 0, 0 }, { 320, height }, { 0, 0, 0, 1 })
        canvas:AddRect({ 0, 180 - height }, { 320, height }, { 0, 0, 0, 1 })
    else
        self:DrawStatus()
    end
    if session.speaker then self:DrawDialogue() end
end

function Hud:DrawStatus()
    local canvas, session = self.canvas, self.session
    for heart = 1, types.mostHearts do
        local left = heart <= session.hearts and 0 or 0.5
        canvas:AddSprite { texture = "sprites/hearts.png", position = { heart * 9 - 3, 5 }, size = { 8, 8 },
            uvMin = { left, 0 }, uvMax = { left + 0.5, 1 } }
    end
    font.Write(canvas, ("%05d"):format(session.score), 315, 6, { color = gold, align = 1 })
    font.Write(canvas, levels[session.level].name, 160, 6, { color = dim, align = 0.5 })
end

function Hud:DrawDialogue()
    local canvas, session = self.canvas, self.session
    canvas:AddRect({ 23, 19 }, { 274, 40 }, dim)
    canvas:AddRect({ 24, 20 }, { 272, 38 }, night)
    font.Write(canvas, xg.entities:Get(session.speaker, xg.Name).text, 30, 25, { color = gold })
    local x, y = 30, 36
    for at, word in session.line:gmatch("()(%S+)") do
        if x + #word * font.width > 284 then x, y = 30, y + 9 end
        font.Write(canvas, word:sub(1, math.max(math.floor(session.letters) - at + 1, 0)), x, y, { color = white })
        x = x + (#word + 1) * font.width
    end
    if session.letters >= #session.line then
        font.Write(canvas, ">", 286, 49 + session.seconds * 3 // 1 % 2, { color = gold })
    end
end

---@param heading string
---@param detail string
---@param action string
function Hud:DrawBanner(heading, detail, action)
    local canvas, session, actions = self.canvas, self.session, self:Require(xg.Actions)
    local scores = ("Best %d"):format(self.data:Get("best", 0))
    if session.phase ~= "Title" then scores = ("Score %d   %s"):format(session.score, scores) end
    canvas:AddRect({ 0, 16 }, { 320, 76 }, night:WithAlpha(0.75))
    font.Write(canvas, heading, 162, 23, { color = gold, scale = 4, align = 0.5 })
    font.Write(canvas, detail, 160, 54, { color = white, align = 0.5 })
    font.Write(canvas, scores, 160, 65, { color = dim, align = 0.5 })
    if session.seconds % 1 > 0.7 then return end
    local key = actions:Label(actions:Controls("jump")[1] or "Space")
    font.Write(canvas, ("%s to %s"):format(key, action), 160, 79, { color = gold, align = 0.5 })
end
