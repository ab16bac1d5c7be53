-- What the modules share.

local types = {}

types.players = {
    { name = "RED", color = xg.Color { r = 1, g = 0.1, b = 0.07 } },
    { name = "BLUE", color = xg.Color { r = 0.06, g = 0.38, b = 1 } },
    { name = "GOLD", color = xg.Color { r = 1, g = 0.68, b = 0.04 } },
    { name = "GREEN", color = xg.Color { r = 0.08, g = 0.8, b = 0.2 } },
}

--- `player` counts from 0, as Actions do. `charge` is the seconds until it can dash again.
types.Fighter = xg.Component("duel.Fighter", { player = 0, charge = 0.0 })
--- A piece of the floor, which falls with the others of its ring.
types.Slab = xg.Component("duel.Slab", { ring = 0, shade = 1.0 })
--- It is cleared away before each round, or once it has sunk.
types.Loose = xg.Component("duel.Loose")

types.Phase = xg.Enum("duel.Phase", { "Ready", "Fight", "Over" })

--- `radius` is how far the floor is safe. `joined` says for each player whether a person has taken over.
types.Round = xg.System("duel.Round", {
    phase = types.Phase,
    number = 0,
    seconds = 0.0,
    radius = 0.0,
    winner = -1,
    wins = { 0, 0, 0, 0 },
    joined = { false, false, false, false },
})

types.RoundStarted = xg.Message("duel.RoundStarted")

types.winsNeeded = 5
types.dashSeconds = 1.4
types.seaLevel = -7

return types
