-- Saves in its tenth tick. A game that loads that save says what it finds in the twentieth.
local Camp = xg.Module("kept.Camp", { ticks = 0, glow = 0.0, stock = xg.Map("string", "int32") })

function Camp:Init()
    self.data, self.slots = self:Require(xg.PlayerData), self:Require(xg.SaveSlots)
    self.trail = {}
end

function Camp:Update()
    self.ticks = self.ticks + 1
    if self.ticks == 1 then
        self.stock.rope, self.stock.axe = 3, 1
        self.trail = { "ford", { "cave" } }
        self.trail.start = self.trail
        self:Tween("glow", 8, 0.25)
        self.data:Set("best", 42)
    elseif self.ticks == 10 then
        self.slots:Save("camp", "By the ford")
    elseif self.ticks == 20 then
        local trail = self.trail.start
        print(("%d ropes, %s, %s, glow %.0f, best %d, %s"):format(self.stock.rope, trail[1], trail[2][1], self.glow,
            self.data:Get("best", 0), self.slots:List()[1].summary))
    end
end
