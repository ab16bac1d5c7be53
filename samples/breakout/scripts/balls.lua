-- Moves the balls, and bounces them off walls, bricks and the paddle.

local player = require("player")
local types = require("types")
local Body, Ball, court, radius = types.Body, types.Ball, types.court, types.ballRadius

---@class breakout.Balls
local Balls = xg.Module("breakout.Balls", {
    startSpeed = 430.0,
    topSpeed = xg.Field { 700.0, range = { 1, 900 }, tooltip = "Any faster, and a ball could skip a brick." },
    speed = 0.0,
})

local balls = xg.entities:Query(Body, Ball)
local bricks = xg.entities:Query(xg.Read(Body, "position"), xg.With(types.Brick))
local widestAngle, mostBalls = math.rad(62), 12

---@param angle number clockwise from straight up
---@return xg.Vec2
local function Direction(angle) return xg.Vec2(math.sin(angle), -math.cos(angle)) end

function Balls:Init()
    self.session, self.actions = self:Require(types.Session), self:Require(xg.Actions)
    self:On(types.Serve, self.OnServe)
    self:On(types.WallCleared, self.RemoveAll)
    self:On(types.GiftCaught, self.OnGiftCaught)
end

function Balls:RemoveAll()
    for _, entity in ipairs(balls:Entities()) do xg.entities:Destroy(entity) end
end

function Balls:OnServe()
    self:RemoveAll()
    self.speed = self.startSpeed + 25 * (self.session.level - 1)
    xg.entities:Create(Body { position = xg.Vec2(player.Paddle().position.x, court.paddleY - 20) }, Ball)
end

---@param caught breakout.GiftCaught
function Balls:OnGiftCaught(caught)
    local count = balls:Count()
    ---@param body breakout.Body
    ---@param ball breakout.Ball
    balls:Each(function(body, ball)
        if caught.power == "Fire" then ball.fireSeconds = 6 end
        if caught.power ~= "Split" or count + 2 > mostBalls then return end
        count = count + 2
        for _, angle in ipairs { -0.6, 0.6 } do
            local velocity = Direction(angle) * self.speed
            xg.entities:Create(Body { position = body.position, velocity = velocity },
                Ball { held = false, fireSeconds = ball.fireSeconds })
        end
    end)
end

---@param dt number
function Balls:Update(dt)
    if self.session.phase ~= "Playing" then return end
    local left = balls:Count()
    ---@param body breakout.Body
    ---@param ball breakout.Ball
    ---@param entity xg.Entity
    balls:Each(function(body, ball, entity)
        if ball.held then return self:Carry(body, ball) end
        ball.fireSeconds = math.max(ball.fireSeconds - dt, 0)
        body.velocity = body.velocity:Normalize() * self.speed
        body.position = body.position + body.velocity * dt
        self:HitWalls(body)
        self:HitPaddle(body)
        self:HitBricks(body, ball)
        if body.position.y < court.bottom + radius then return end

        xg.entities:Destroy(entity)
        left = left - 1
        if left == 0 then self:SendToAll(types.LastBallLost { position = body.position }) end
    end)
end

---@param body breakout.Body
---@param ball breakout.Ball
function Balls:Carry(body, ball)
    body.position.x = player.Paddle().position.x
    if not self.actions:WasPressed("launch") or self.session.seconds == 0 then return end
    ball.held, body.velocity = false, Direction(math.random() - 0.5) * self.speed
end

---@param body breakout.Body
function Balls:HitWalls(body)
    local at, velocity = body.position, body.velocity
    if math.abs(at.x) > court.right - radius and at.x * velocity.x > 0 then
        velocity.x = -velocity.x
    elseif at.y < court.top + radius and velocity.y < 0 then
        velocity.y = -velocity.y
    else
        return
    end
    self:SendToAll(types.Bounced { position = at })
end

--- The further from the middle a ball lands, the flatter it leaves.
---@param body breakout.Body
function Balls:HitPaddle(body)
    local depth = body.position.y + radius - (court.paddleY - types.paddleHeight / 2)
    if body.velocity.y < 0 or depth < 0 or depth > types.paddleHeight + radius then return end
    local paddleBody, paddle = player.Paddle()
    local offset = (body.position.x - paddleBody.position.x) / (paddle.width / 2 + radius)
    if math.abs(offset) > 1 then return end

    self.speed = math.min(self.speed + 8, self.topSpeed)
    body.velocity, paddle.squash, self.session.streak = Direction(offset * widestAngle) * self.speed, 1, 0
    self:SendToAll(types.Bounced { position = body.position, offPaddle = true })
end

--- Only the nearest brick is hit. Otherwise a ball that touched two would reverse twice, and go straight on.
---@param body breakout.Body
---@param ball breakout.Ball
function Balls:HitBricks(body, ball)
    local x, y = body.position.x, body.position.y
    local reachX, reachY = types.brickSize.x / 2 + radius, types.brickSize.y / 2 + radius
    local nearest, fromX, fromY = nil, math.huge, math.huge
    bricks:EachValues(function(brickX, brickY, entity)
        local dx, dy = x - brickX, y - brickY
        if math.abs(dx) < reachX and math.abs(dy) < reachY and dx ^ 2 + dy ^ 2 < fromX ^ 2 + fromY ^ 2 then
            nearest, fromX, fromY = entity, dx, dy
        end
    end)
    if not nearest then return end

    local burns, velocity = ball.fireSeconds > 0, body.velocity
    if not burns then
        local nearsX, nearsY = fromX * velocity.x < 0, fromY * velocity.y < 0
        if nearsX and (not nearsY or reachX - math.abs(fromX) < reachY - math.abs(fromY)) then
            velocity.x = -velocity.x
        elseif nearsY then
            velocity.y = -velocity.y
        else
            return -- the ball is already moving away from the brick
        end
    end
    self:Send(types.BrickHit { brick = nearest, damage = burns and 3 or 1 }, xg.Route.ToSpecificNode("../bricks"))
end
