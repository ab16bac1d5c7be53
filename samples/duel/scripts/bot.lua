-- What --autoplay adds. It holds every player's controls, as four people would.

local tactics = require("tactics")
local types = require("types")

---@class duel.Bot
local Bot = xg.Module("duel.Bot")

function Bot:Init() self.engine = self:Require(xg.Engine) end

function Bot:Update()
    local engine, seen, radius = self.engine, tactics.Look(), self:GetModule("/match").round.radius
    for player = 0, #types.players - 1 do
        if (engine:TickCount() + player) % 6 == 0 then -- about as often as a quick person decides
            local x, z, mayDash = tactics.Choose(seen, player, radius)
            engine:HoldAction("left", x < -0.4, player)
            engine:HoldAction("right", x > 0.4, player)
            engine:HoldAction("up", z < -0.4, player)
            engine:HoldAction("down", z > 0.4, player)
            engine:HoldAction("dash", mayDash and math.random() < 0.4, player)
        end
    end
end
