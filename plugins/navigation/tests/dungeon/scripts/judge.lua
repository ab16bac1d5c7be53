-- Watches the knight in every tick. A failed assertion ends the run with status 1.
local Judge = xg.Module("game.Judge")

-- The two walls between him and the stairs, seen from above.
local WALLS = { { left = -4.5, right = -3.5, back = 4, front = 12 }, { left = 0.5, right = 1.5, back = 0, front = 8 } }
local BODY_RADIUS = 0.2

function Judge:Init()
    self.world = self:Require(xg.World)
    self.knight = self.world:FindByName("Knight")
    self.ticks, self.strides, self.ticksLooking, self.ticksStanding = 0, 0, 0, 0
end

--- Where an entity is, and where its +Z points.
function Judge:Pose(entity)
    local matrix = self.world:WorldMatrix(entity)
    return xg.Vec3(matrix.w.x, matrix.w.y, matrix.w.z), xg.Vec3(matrix.z.x, matrix.z.y, matrix.z.z):Normalize()
end

function Judge:Bone(name) return self:Pose(self.world:FindBone(self.knight, name)) end

function Judge:WatchWalk(agent, feet, facing)
    assert(agent.status == "Moving" and not agent.partial, "he has no way upstairs")
    for _, wall in ipairs(WALLS) do
        local isWithinX = feet.x > wall.left - BODY_RADIUS and feet.x < wall.right + BODY_RADIUS
        assert(not (isWithinX and feet.z > wall.back and feet.z < wall.front and feet.y < 3), "he is in a wall")
    end
    assert(facing:Dot(agent.velocity) > 0, "he runs backwards")

    local lead = (self:Bone("foot.l") - self:Bone("foot.r")):Dot(facing)
    if math.abs(lead) > 0.2 and (lead > 0) ~= self.isLeftAhead then
        self.isLeftAhead = lead > 0
        self.strides = self.strides + 1
    end
end

function Judge:WatchBones(facing)
    local sword = self:Pose(self.world:FindByName("Sword"))
    local hand = self:Bone("handslot.r")
    assert(sword:Distance(hand) < 0.001, "the sword is not in his hand")

    local head, gaze = self:Bone("head")
    local toTorch = (self:Pose(self.world:FindByName("Torch")) - head):Normalize()
    local canSee = facing:Dot(toTorch) > 0.6
    assert(not canSee or gaze:Dot(toTorch) > 0.99, "he does not look at the torch")
    if canSee then self.ticksLooking = self.ticksLooking + 1 end
    return canSee
end

function Judge:Update()
    self.ticks = self.ticks + 1
    if self.ticks < 30 then return end -- he turns round
    local agent = xg.entities:Get(self.knight, xg.NavAgent)
    local feet, facing = self:Pose(self.knight)
    local seesTorch = self:WatchBones(facing)
    if agent.status ~= "Arrived" then return self:WatchWalk(agent, feet, facing) end

    self.ticksStanding = self.ticksStanding + 1
    if self.ticksStanding ~= 30 then return end
    assert(feet:Distance(xg.Vec3(-3, 4.05, -2)) < 0.2, "he is not at his goal")
    assert(self.strides > 15, "the clip has not played")
    assert(seesTorch and self.ticksLooking > 100, "the torch was never before him")
    print("the knight is upstairs")
end
