-- Dialogue, and the cutscene. The words are properties of the maps' objects, one line for each page.

local effects = require("effects")
local types = require("types")
local E = xg.entities

---@class cavern.Story
local Story = xg.Module("cavern.Story", { lettersASecond = 45.0, page = 0, actor = xg.Field { type = "entity" } })

function Story:Init()
    self.session, self.actions = self:Require(types.Session), self:Require(xg.Actions)
    self:On(types.Touched, self.OnTouched)
end

---@param touched cavern.Touched
function Story:OnTouched(touched)
    local entity = assert(touched.entity)
    if not E:IsAlive(entity) or not self.session:IsInPlay() then return end
    local speaker, cutscene = E:Get(entity, types.Speaker), E:Get(entity, types.Cutscene)
    if speaker and not speaker.hasSpoken then
        self:StartTalk(entity)
    elseif cutscene then
        self:StartCutscene(cutscene.actor)
        E:Destroy(entity)
    end
end

---@param speaker xg.Entity
function Story:StartTalk(speaker)
    E:Get(speaker, types.Speaker).hasSpoken = true
    self.session.speaker, self.page = speaker, 0
    self:TurnPage()
end

function Story:TurnPage()
    local session, pages = self.session, {}
    for line in E:Get(session.speaker, types.Speaker).lines:gmatch("[^\r\n]+") do pages[#pages + 1] = line end
    self.page = self.page + 1
    session.line, session.letters = pages[self.page] or "", 0
    if pages[self.page] then
        effects.Play(self, "talk")
    else
        session.speaker = nil
        self:SendToAll(types.Spoken)
    end
end

---@param dt number
function Story:Update(dt)
    local session = self.session
    if not session.speaker then return end
    session.letters = session.letters + self.lettersASecond * dt
    if not self.actions:WasPressed("jump") then return end
    if session.letters < #session.line then session.letters = #session.line else self:TurnPage() end
end

--- A sequence is state, so a game that is saved or rewound in the middle of this goes on from there.
---@param actor xg.Entity
function Story:StartCutscene(actor)
    print("the keeper appears")
    local camera = self.session.camera
    local follow, lag = xg.FieldOf(camera, xg.Camera2D, "follow"), xg.FieldOf(camera, xg.Camera2D, "followSeconds")
    local function Fade(to)
        return self:NewSequence():Tween(xg.FieldOf(actor, xg.SpriteRenderer, "tint.a"), to, 1),
            self:NewSequence():Tween(xg.FieldOf(actor, xg.Light2D, "intensity"), to, 1)
    end
    self.actor = actor
    self.session:Enter("Cutscene")
    self:NewSequence()
        :Set(lag, 0.5):Set(follow, actor):Wait(0.8)
        :Together(Fade(1))
        :Call("LetActorSpeak"):WaitFor(types.Spoken)
        :Then(self:NewSequence():Wait(0.35):Call("CrumbleGate"):Repeat(4))
        :Together(Fade(0))
        :Set(follow, self.session.hero):Wait(0.6):Set(lag, E:Get(camera, xg.Camera2D).followSeconds)
        :Call("EndCutscene")
        :Start()
end

function Story:LetActorSpeak() self:StartTalk(self.actor) end

--- Removes the highest gate tile near the actor.
function Story:CrumbleGate()
    local tiles, ground, at = self:Require(xg.Tiles), self.session.ground, types.PositionOf(self.actor)
    local near, gate = tiles:CellAt(ground, { at.x, at.y }), tiles:TileNamed(ground, "gate")
    for y = near.y - 4, near.y + 4 do
        for x = near.x - 4, near.x + 4 do
            if tiles:Get(ground, x, y) == gate then
                tiles:Set(ground, x, y, 0)
                effects.Burst(self, "rubble", tiles:CenterOf(ground, x, y))
                effects.Play(self, "crumble")
                self:Require(xg.Cameras2D):Shake(3)
                return
            end
        end
    end
end

function Story:EndCutscene()
    print("the gate is open")
    self.session:Enter("Playing")
end
