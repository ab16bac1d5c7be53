-- The game: the knight runs to the upper floor, and stands there.
local Quest = xg.Module("game.Quest")

function Quest:Init()
    self.world = self:Require(xg.World)
    self.knight = self.world:FindByName("Knight")
    self.world:PlayAnimation(self.knight, "Running_A")
    self:Require(xg.Navigation):MoveTo(self.knight, xg.Vec3(-3, 4, -2))
end

function Quest:Update()
    if not self.isOver and xg.entities:Get(self.knight, xg.NavAgent).status == "Arrived" then
        self.isOver = true
        self.world:PlayAnimation(self.knight, "Idle_A")
    end
end
