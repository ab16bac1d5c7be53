-- Sounds and bursts of particles, for any module.

local effects = {}

---@param module xg.Module
---@param name string of a file in assets/sounds
function effects.Play(module, name)
    module:Require(xg.Audio):Play("sounds/" .. name .. ".wav", { pitchVariation = 0.03 })
end

--- The prefab destroys itself when its last particle has gone.
---@param module xg.Module
---@param name string of a prefab in scenes/effects
---@param at xg.Vec2|xg.Vec3
function effects.Burst(module, name, at)
    module:Require(xg.Scenes):SpawnAt("scenes/effects/" .. name .. ".scene.json", { position = { at.x, at.y, 0 } })
end

return effects
