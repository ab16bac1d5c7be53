-- The game's state, and what its modules tell each other. Saved games and reloads keep all that is declared here.

local types = {}

--- The court, in the units of a screen 720 tall. X is zero in the middle, and Y runs down.
types.court = { left = -460, right = 460, top = 64, bottom = 720, paddleY = 664 }

types.Phase = xg.Enum("breakout.Phase", { "Title", "Playing", "Cleared", "Lost", "Won" })
types.Power = xg.Enum("breakout.Power", { "Wide", "Split", "Fire", "Life" })

types.Body = xg.Component("breakout.Body", { position = xg.Vec2(), velocity = xg.Vec2() })
types.Paddle = xg.Component("breakout.Paddle", { width = 120.0, wideSeconds = 0.0, squash = 0.0 })
types.Ball = xg.Component("breakout.Ball", {
    held = xg.Field { true, tooltip = "It rides on the paddle until it is launched." },
    fireSeconds = 0.0,
})
types.Brick = xg.Component("breakout.Brick", { color = xg.Color(), strength = 1, damage = 0, age = 0.0, flash = 0.0 })
types.Gift = xg.Component("breakout.Gift", { power = types.Power })
types.Spark = xg.Component("breakout.Spark", {
    color = xg.Color(), size = 6.0, seconds = 1.0, age = 0.0, gravity = 0.0,
})
types.Popup = xg.Component("breakout.Popup", { text = "" })

types.LevelStarted = xg.Message("breakout.LevelStarted", { level = 1 })
types.Serve = xg.Message("breakout.Serve")
types.Bounced = xg.Message("breakout.Bounced", { position = xg.Vec2(), offPaddle = false })
types.BrickHit = xg.Message("breakout.BrickHit", { brick = xg.Field { type = "entity" }, damage = 1 })
types.BrickDamaged = xg.Message("breakout.BrickDamaged", { position = xg.Vec2(), color = xg.Color(), points = 0 })
types.GiftCaught = xg.Message("breakout.GiftCaught", { position = xg.Vec2(), power = types.Power })
types.LastBallLost = xg.Message("breakout.LastBallLost", { position = xg.Vec2() })
types.WallCleared = xg.Message("breakout.WallCleared")

--- A scoped system: the game registers it, and every module below finds it.
---@class breakout.Session
local Session = xg.System("breakout.Session", {
    phase = types.Phase,
    level = 1,
    lives = 3,
    score = 0,
    best = 0,
    streak = xg.Field { 0, tooltip = "Bricks broken since a ball last touched the paddle." },
    seconds = xg.Field { 0.0, tooltip = "Since the phase began." },
}, {
    Enter = { "phase: breakout.Phase" },
    Reward = { "points: int32", returns = "int32" },
})
types.Session = Session

---@param phase breakout.Phase
function Session:Enter(phase)
    self.phase, self.seconds = phase, 0
end

---@param points integer
---@return integer awarded more, the longer the streak
function Session:Reward(points)
    self.streak = self.streak + 1
    points = points * math.min(self.streak, 8)
    self.score = self.score + points
    self.best = math.max(self.best, self.score)
    return points
end

types.ballRadius, types.paddleHeight, types.brickSize = 8, 18, xg.Vec2(64, 26)

return types
