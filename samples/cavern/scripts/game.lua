-- The flow of a game: the title, the levels, the end and the high score. Start reading here.

local effects = require("effects")
local levels = require("levels")
local types = require("types")
local E = xg.entities

---@class cavern.Game
local Game = xg.Module("cavern.Game", { scene = xg.SceneId, darkness = 0.0 })

--- Init may run again, as at a reload, so it only finds systems and adds handlers.
function Game:Init()
    self.engine, self.actions = self:Require(xg.Engine), self:Require(xg.Actions)
    self.session = self:RegisterSystem(types.Session)
    self:On(types.Touched, self.OnTouched)
    self:On(types.HeartsGone, function() self:End("Lost") end)
end

---@param dt number
function Game:Update(dt)
    local session, actions = self.session, self.actions
    session.seconds = session.seconds + dt

    if session.level == 0 then
        self:LoadLevel(1)
        if self.engine:IsHeadless() then session:Enter("Playing") end
    elseif session.phase == "Title" then
        if actions:WasReleased("jump") then session:Enter("Playing") end
    elseif session.phase == "Lost" or session.phase == "Won" then
        if actions:WasPressed("jump") and session.seconds > 1 then self:FadeTo("Restart") end
    end

    if actions:WasPressed("save") then self.engine:SaveGame(self.engine:SavePath()) end
    if actions:WasPressed("load") then self.engine:LoadGame(self.engine:SavePath()) end
end

--- A map loads as a scene, and each of its objects becomes the prefab that its class names.
---@param level integer
function Game:LoadLevel(level)
    local session, scenes, world = self.session, self:Require(xg.Scenes), self:Require(xg.World)
    if session.level > 0 then scenes:Unload(self.scene) end
    self.scene = scenes:Load(levels[level].map)
    session.level, session.hearts = level, types.mostHearts
    session.hero, session.camera = world:FindByName("hero"), world:FindByName("camera")
    session.ground = self:Require(xg.Tiles):Layer("Ground")
    E:Get(session.hero, types.Hero).home = types.PositionOf(session.hero)

    local camera, map = E:Get(session.camera, xg.Camera2D), E:Get(scenes:Find(self.scene, "map"), xg.TileMap)
    camera.limitMin, camera.limitMax = map.min, map.max
    E:Resource(xg.ScreenRules).summary = levels[level].name
    print(("level %d: %s"):format(level, levels[level].name))
end

--- Calls one of this module's functions while the screen is black.
---@param method string
function Game:FadeTo(method)
    self.session:Enter("Leaving")
    self:NewSequence():Tween("darkness", 1, 0.4):Call(method):Tween("darkness", 0, 0.4):Start { name = "fade" }
end

function Game:NextLevel()
    self:LoadLevel(self.session.level + 1)
    self.session:Enter("Playing")
end

function Game:Restart()
    self.session.score = 0
    self:LoadLevel(1)
    self.session:Enter("Playing")
end

---@param touched cavern.Touched
function Game:OnTouched(touched)
    if self.session.phase ~= "Playing" or not E:Has(touched.entity, types.Exit) then return end
    effects.Play(self, "chime")
    self.session.score = self.session.score + 100 * self.session.hearts
    if self.session.level < #levels then self:FadeTo("NextLevel") else self:End("Won") end
end

--- The high score is player data, so no load or rewind takes it back.
---@param phase cavern.Phase
function Game:End(phase)
    local data, score = self:Require(xg.PlayerData), self.session.score
    print(("you %s, with %d points; the best was %d"):format(phase:lower(), score, data:Get("best", 0)))
    if score > data:Get("best", 0) then data:Set("best", score) end
    self.session:Enter(phase)
end

function Game:Draw()
    if self.darkness == 0 then return end
    local canvas = self:Require(xg.Canvas)
    canvas:SetView(self:Require(xg.Cameras2D):HudView())
    canvas:AddRect({ 0, 0 }, { 320, 180 }, { 0, 0, 0, self.darkness })
end
