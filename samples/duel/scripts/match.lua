-- Duel: up to four balls shove each other off a crumbling floor. The last one on it wins the round. Start reading here.

local types = require("types")

local fighters = xg.entities:Query(xg.Read(types.Fighter), xg.Read(xg.Transform))
local loose = xg.entities:Query(xg.With(types.Loose))

---@class duel.Match
local Match = xg.Module("duel.Match", { readySeconds = 1.5, overSeconds = 2.5 })

function Match:Init()
    self.audio, self.round = self:Require(xg.Audio), self:RegisterSystem(types.Round)
end

---@param dt number
function Match:Update(dt)
    local round = self.round
    round.seconds = round.seconds + dt
    if round.number == 0 or (round.phase == "Over" and round.seconds > self.overSeconds) then
        self:StartRound()
    elseif round.phase == "Ready" and round.seconds > self.readySeconds then
        round.phase, round.seconds = "Fight", 0
        self.audio:Play("sounds/go.wav")
    elseif round.phase == "Fight" then
        self:LookForWinner()
    end
end

function Match:StartRound()
    local round = self.round
    if round.winner >= 0 and round.wins[round.winner + 1] >= types.winsNeeded then round.wins = { 0, 0, 0, 0 } end
    round.phase, round.seconds, round.winner, round.number = "Ready", 0, -1, round.number + 1
    loose:Each(function(entity) xg.entities:Destroy(entity) end)
    self:Broadcast(types.RoundStarted)
end

function Match:LookForWinner()
    local round, standing, last = self.round, 0, -1
    fighters:Each(function(fighter, place)
        if place.position.y > -2 then standing, last = standing + 1, fighter.player end
    end)
    if standing > 1 then return end
    round.phase, round.seconds, round.winner = "Over", 0, last
    print(("round %d: %s"):format(round.number, last >= 0 and types.players[last + 1].name .. " wins" or "a draw"))
    if last < 0 then return end
    round.wins[last + 1] = round.wins[last + 1] + 1
    self.audio:Play("sounds/won.wav")
end
