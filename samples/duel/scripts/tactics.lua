-- How the computer plays, for a ball that nobody has taken and for the bot.

local types = require("types")

local fighters = xg.entities:Query(xg.Read(types.Fighter), xg.Read(xg.Transform), xg.Read(xg.RigidBody))

local tactics = {}

---@class duel.Seen
---@field x number
---@field z number
---@field speedX number
---@field speedZ number

--- The fighters that are still on the floor, by player.
---@return table<integer, duel.Seen>
function tactics.Look()
    local seen = {}
    fighters:Each(function(fighter, place, body)
        local at, speed = place.position, body.velocity
        if at.y > -0.5 then seen[fighter.player] = { x = at.x, z = at.z, speedX = speed.x, speedZ = speed.z } end
    end)
    return seen
end

--- Goes for the nearest rival, unless the edge is coming up.
---@param seen table<integer, duel.Seen>
---@param player integer
---@param radius number of the safe floor
---@return number x, number z, boolean mayDash
function tactics.Choose(seen, player, radius)
    local own = seen[player]
    if not own then return 0, 0, false end
    local aheadX, aheadZ = own.x + own.speedX * 0.45, own.z + own.speedZ * 0.45
    local x, z, nearest = -aheadX, -aheadZ, math.huge
    if math.sqrt(aheadX * aheadX + aheadZ * aheadZ) < radius - 1.2 then
        for other, rival in pairs(seen) do
            local towardX, towardZ = rival.x - own.x, rival.z - own.z
            local distance = math.sqrt(towardX * towardX + towardZ * towardZ)
            if other ~= player and distance < nearest then x, z, nearest = towardX, towardZ, distance end
        end
    end
    local length = math.max(math.sqrt(x * x + z * z), 0.5)
    return x / length, z / length, nearest < 2.6
end

return tactics
