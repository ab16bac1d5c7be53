-- The game's state, and what its modules tell each other. The prefabs in scenes/ give these components to entities,
-- and an object of a map sets their fields with its properties.

local types = {}

local entity = xg.Field { type = "entity" }

types.Hero = xg.Component("cavern.Hero", {
    home = xg.Field { xg.Vec3(), tooltip = "Where it comes back after a fall." },
    sinceGround = 1.0,
    sincePress = 1.0,
    sinceHurt = 9.0,
})
types.Enemy = xg.Component("cavern.Enemy", {
    points = 50,
    middle = xg.Field { 0.0, tooltip = "How far its middle is above its position." },
})
types.Crawler = xg.Component("cavern.Crawler", { speed = xg.Field { -22.0, tooltip = "To the left if negative." } })
types.Patrol = xg.Component("cavern.Patrol", {
    route = xg.Field { { xg.Vec2() }, tooltip = "It goes back and forth between the ends of this line." },
    seconds = xg.Field { 3.0, range = { 0.1, 60 }, tooltip = "For one way." },
    age = 0.0,
})
types.Gem = xg.Component("cavern.Gem", { points = 10 })
types.Checkpoint = xg.Component("cavern.Checkpoint", { isLit = false })
types.Exit = xg.Component("cavern.Exit")
types.Flicker = xg.Component("cavern.Flicker", { intensity = 1.0 })
types.Speaker = xg.Component("cavern.Speaker", { lines = "", hasSpoken = false })
types.Cutscene = xg.Component("cavern.Cutscene", { actor = entity })

--- The hero has entered a trigger.
types.Touched = xg.Message("cavern.Touched", { entity = entity })
types.Hurt = xg.Message("cavern.Hurt", { from = xg.Vec3() })
types.HeartsGone = xg.Message("cavern.HeartsGone")
types.Spoken = xg.Message("cavern.Spoken")

types.Phase = xg.Enum("cavern.Phase", { "Title", "Playing", "Cutscene", "Leaving", "Lost", "Won" })
types.mostHearts = 3

--- A scoped system: the game registers it, and every module below finds it.
---@class cavern.Session
local Session = xg.System("cavern.Session", {
    phase = types.Phase,
    seconds = xg.Field { 0.0, tooltip = "Since the phase began." },
    level = 0,
    score = 0,
    hearts = types.mostHearts,
    hero = entity,
    camera = entity,
    ground = xg.Field { type = "entity", tooltip = "The map's layer of solid tiles." },
    speaker = xg.Field { type = "entity", tooltip = "Who is talking, if anyone." },
    line = xg.Field { "", tooltip = "What they are saying." },
    letters = xg.Field { 0.0, tooltip = "How much of that has appeared." },
})
types.Session = Session

---@param phase cavern.Phase
function Session:Enter(phase) self.phase, self.seconds = phase, 0 end

--- Whether the keys move the hero.
---@return boolean
function Session:IsInPlay() return self.phase == "Playing" and not self.speaker end

---@param thing xg.Entity?
---@return xg.Vec3
function types.PositionOf(thing) return xg.entities:Get(thing, xg.Transform).position:Copy() end

return types
