-- What --autoplay adds. It knows only that the way is to the right. It looks ahead with rays, and presses keys.

local types = require("types")
local E = xg.entities

---@class cavern.Bot
local Bot = xg.Module("cavern.Bot", {
    isLeaping = false,
    goal = xg.Field { 0.0, tooltip = "The X that it is leaping to." },
    target = xg.Field { type = "entity", tooltip = "What it is leaping to, if that moves." },
    patience = xg.Field { 0, tooltip = "Ticks for which it has stood still." },
})

local enemies = E:Query(xg.Read(xg.Transform), xg.With(types.Enemy))
local scenery = { layers = 1 }
local highestLeap, longestLeap = 44, 60

function Bot:Init()
    self.engine, self.physics = self:Require(xg.Engine), self:Require(xg.Physics2D)
    self.tiles = self:Require(xg.Tiles)
end

--- The first floor below a point, unless there is rock at the point or a hazard on the way.
---@return xg.PhysicsHit2D?
function Bot:FloorBelow(x, y, depth)
    local ground = self:Session().ground
    local function TileAt(height)
        local cell = self.tiles:CellAt(ground, { x, height })
        return self.tiles:Describe(ground, cell.x, cell.y)
    end
    if TileAt(y).solid and TileAt(y).type ~= "slope" then return nil end
    local hit = self.physics:CastRay({ x, y }, { 0, -depth }, scenery)
    return hit.entity and TileAt(hit.point.y + 2).trigger == "" and hit or nil
end

---@return cavern.Session
function Bot:Session()
    local game = self:GetModule("/game") --[[@as cavern.Game]]
    return game.session
end

--- Starts a leap to the nearest floor between two distances ahead that is above `lowest`.
---@param feet xg.Vec3
---@return boolean found
function Bot:Leap(feet, nearest, farthest, lowest)
    local standsOn = E:Get(self:Session().hero, xg.Character2D).ground
    for x = feet.x + nearest, feet.x + farthest, 4 do
        local top = feet.y + highestLeap
        local edge, floor = self:FloorBelow(x - 6, top, top - lowest), self:FloorBelow(x, top, top - lowest)
        local isLift = floor and E:Has(floor.entity, types.Patrol)
        if edge and floor and not (isLift and (floor.entity == standsOn or x > feet.x + 36)) then
            self.isLeaping, self.goal, self.target = true, x, isLift and floor.entity or nil
            return true
        end
    end
    return false
end

--- What to do while standing.
---@param feet xg.Vec3
---@param body xg.Character2D
---@return "run"|"leap"|"wait"|"drop"
function Bot:Choose(feet, body)
    local wall = self.physics:CastRay({ feet.x, feet.y + 3 }, { 10, 0 }, scenery)
    local isOnLift = E:Has(body.ground, types.Patrol)
    if wall.entity and wall.normal.y < 0.5 then
        if self:Leap(feet, 14, 24, feet.y + 2) then return "leap" end
        if isOnLift then return "wait" end
        if self:Leap(feet, 0, 0, feet.y + 6) then return "leap" end -- onto a plank or a lift overhead
        return self.patience > 30 and "drop" or "wait"
    end
    if not self:FloorBelow(feet.x + 10, feet.y + 14, 40) then
        return self:Leap(feet, 20, longestLeap, feet.y - 40) and "leap" or "wait"
    end

    local choice = "run"
    enemies:Each(function(place, enemy)
        local x, y = place.position.x, place.position.y
        if x < feet.x or x > feet.x + 36 or math.abs(y - feet.y) > 30 then return end
        self.isLeaping, self.goal, self.target, choice = true, x, enemy, "leap"
    end)
    return choice
end

function Bot:Update()
    local session, engine = self:Session(), self.engine
    local across, jump, down = 0, false, false
    if session.hero and session:IsInPlay() then
        local feet, body = types.PositionOf(session.hero), E:Get(session.hero, xg.Character2D) --[[@as xg.Character2D]]
        if body.grounded and not self:Require(xg.Actions):IsDown("jump") then
            self.isLeaping = false
            local choice = self:Choose(feet, body)
            self.patience = choice == "wait" and self.patience + 1 or 0
            across, jump, down = choice == "run" and 1 or 0, choice == "leap" or choice == "drop", choice == "drop"
        elseif self.isLeaping then
            jump = body.velocity.y > 0 and not body.grounded or body.jump > 0
        end
        if self.isLeaping then
            if E:IsAlive(self.target) then self.goal = types.PositionOf(self.target).x end
            local way = self.goal - feet.x - body.velocity.x * 0.06
            across = way > 2 and 1 or way < -2 and -1 or 0
        end
    elseif session.phase ~= "Won" then
        self.isLeaping = false
        jump = engine:TickCount() % 30 == 0 and (not session.speaker or session.letters > #session.line + 15)
    end
    engine:HoldAction("left", across < 0)
    engine:HoldAction("right", across > 0)
    engine:HoldAction("jump", jump)
    engine:HoldAction("down", down)
end
