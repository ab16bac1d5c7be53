-- The flow of a game: title, levels, lives and the end. Start reading here.

local levels = require("levels")
local types = require("types")

---@class breakout.Game
local Game = xg.Module("breakout.Game", { lives = xg.Field { 3, range = { 1, 9 } }, opened = false })

--- Init may run again, as at a reload, so it only finds systems and adds handlers.
function Game:Init()
    self.engine, self.actions = self:Require(xg.Engine), self:Require(xg.Actions)
    self.session = self:RegisterSystem(types.Session)
    self:On(types.LastBallLost, self.OnLastBallLost)
    self:On(types.WallCleared, self.OnWallCleared)
    self:On(types.GiftCaught, self.OnGiftCaught)
end

---@param dt number
function Game:Update(dt)
    local session, actions = self.session, self.actions
    local phase, confirmed = session.phase, actions:WasPressed("launch")
    session.seconds = session.seconds + dt

    if not self.opened then
        self.opened = true
        if self.engine:IsHeadless() then self:Restart() else self:Broadcast(types.LevelStarted { level = 1 }) end
    elseif phase == "Cleared" then
        if session.seconds > 2 then self:StartLevel(session.level + 1) end
    elseif confirmed and phase ~= "Playing" and (phase == "Title" or session.seconds > 1) then
        self:Restart()
    end

    if actions:WasPressed("save") then self.engine:SaveGame(self.engine:SavePath()) end
    if actions:WasPressed("load") then self.engine:LoadGame(self.engine:SavePath()) end
end

function Game:Restart()
    self.session.score, self.session.lives = 0, self.lives
    self:StartLevel(1)
end

---@param level integer
function Game:StartLevel(level)
    print(("level %d: %s"):format(level, levels[level].name))
    self.session.level, self.session.streak = level, 0
    self.session:Enter("Playing")
    xg.entities:Resource(xg.ScreenRules).summary = ("Level %d: %s"):format(level, levels[level].name)
    self:Broadcast(types.LevelStarted { level = level })
    self:Broadcast(types.Serve)
end

---@param phase breakout.Phase
function Game:End(phase)
    print(("you %s, with %d points"):format(phase:lower(), self.session.score))
    self.session:Enter(phase)
end

function Game:OnLastBallLost()
    local session = self.session
    if session.phase ~= "Playing" then return end
    session.lives, session.streak = session.lives - 1, 0
    if session.lives > 0 then self:Broadcast(types.Serve) else self:End("Lost") end
end

function Game:OnWallCleared()
    if self.session.level < #levels then self.session:Enter("Cleared") else self:End("Won") end
end

---@param caught breakout.GiftCaught
function Game:OnGiftCaught(caught)
    if caught.power == "Life" then self.session.lives = math.min(self.session.lives + 1, 9) end
end
