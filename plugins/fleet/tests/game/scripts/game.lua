-- Each player has a runner, which the server moves as its owner asks.
local Runner = xg.Component("tag.Runner", {
    pace = xg.Field { 0, fromOwner = true },
    steps = xg.Field { 0, replicated = true },
})
local runners = xg.entities:Query(Runner)

local Game = xg.Module("tag.Game", { lastPlayer = 0, hasWarned = false })

function Game:Init() self.network = self:Require(xg.Network) end

function Game:Update()
    if not self.network:HasAuthority() then return end
    for _, player in ipairs(self.network:Players()) do
        if player.id > self.lastPlayer then
            self.lastPlayer = player.id
            xg.entities:Create(Runner, xg.Networked { owner = player.id })
        end
    end
    runners:Each(function(runner) runner.steps = runner.steps + runner.pace end)
    if self.network:IsDraining() and not self.hasWarned then
        self.hasWarned = true
        print('last "round"\n\255')
    end
end

local Bot = xg.Module("tag.Bot", { told = 0 })

function Bot:Init() self.network = self:Require(xg.Network) end

function Bot:Update()
    runners:Each(function(runner, entity)
        if not self.network:Owns(entity) then return end
        runner.pace = 1
        if runner.steps < self.told + 10 then return end
        self.told = runner.steps
        print("the bot has run " .. runner.steps)
    end)
end
