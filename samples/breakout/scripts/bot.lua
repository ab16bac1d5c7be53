-- What --autoplay adds. It sees the court and presses keys, as a person would.

local player = require("player")
local types = require("types")
local Body, court = types.Body, types.court

---@class breakout.Bot
local Bot = xg.Module("breakout.Bot")

local balls = xg.entities:Query(xg.Read(Body, "position", "velocity"), xg.With(types.Ball))
local bricks = xg.entities:Query(xg.Read(Body, "position"), xg.With(types.Brick))
local gifts = xg.entities:Query(xg.Read(Body, "position"), xg.With(types.Gift))

--- Where the next ball will reach the paddle, if one is falling, and in how many seconds.
---@return number?, number
local function NextLanding()
    local landing, soonest, reach = nil, math.huge, court.right - types.ballRadius
    balls:EachValues(function(x, y, speedX, speedY)
        local seconds = (court.paddleY - 16 - y) / speedY
        if speedY <= 0 or seconds < -0.03 or seconds > soonest then return end
        local unfolded = (x + speedX * seconds + reach) % (4 * reach) -- allows for bounces off the walls
        landing, soonest = reach - math.abs(unfolded - 2 * reach), seconds
    end)
    return landing, soonest
end

--- The position of the lowest thing that a query of positions finds.
---@param query xg.Query
---@return number?, number
local function Lowest(query)
    local lowestX, lowestY = nil, 0
    query:EachValues(function(x, y)
        if y > lowestY then lowestX, lowestY = x, y end
    end)
    return lowestX, lowestY
end

function Bot:Init() self.engine = self:Require(xg.Engine) end

function Bot:Update()
    local body, paddle = player.Paddle()
    local landing, seconds = NextLanding()
    local goal = Lowest(gifts) or landing or 0
    if landing and seconds < 0.9 then
        local brickX, brickY = Lowest(bricks)
        local aim = math.atan((brickX or 0) - landing, court.paddleY - brickY) / math.rad(62)
        goal = landing - math.max(-0.75, math.min(aim, 0.75)) * (paddle.width / 2 + types.ballRadius)
    end
    self.engine:HoldAction("left", goal < body.position.x - 8)
    self.engine:HoldAction("right", goal > body.position.x + 8)
    self.engine:HoldAction("launch", self.engine:TickCount() % 45 == 44)
end
