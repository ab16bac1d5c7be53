-- play.xrec is 400 ticks of the bot, from a release that resolved the UI inside the tick.
local Menu = xg.Module("Menu", { presses = 0, moves = 0 })

function Menu:Init()
    local column = xg.entities:Create(xg.UiElement { stack = "Column", gap = 7, padding = 11 })
    for order, control in ipairs { xg.UiButton, xg.UiSlider, xg.UiButton, xg.UiButton } do
        local element = xg.UiElement { size = { x = 333, y = 61 }, order = order, background = { r = 0, g = 0, b = 1 } }
        xg.entities:Create(element, xg.Parent { entity = column }, control)
    end
end

function Menu:Update()
    local state = xg.entities:Resource(xg.UiState)
    if xg.entities:IsAlive(state.activated) then self.presses = self.presses + 1 end
    if xg.entities:IsAlive(state.changed) then self.moves = self.moves + 1 end
end

local Bot = xg.Module("Bot")
local keys = { "Up", "Down", "Left", "Right", "Tab", "Enter", "Space" }

function Bot:Update()
    local queue, choice = self:Require(xg.InputQueue), math.random(4)
    if choice == 1 then queue:Tap(keys[math.random(#keys)]) end
    if choice == 2 then queue:Hold("MouseLeft", math.random(2) == 1) end
    if choice == 3 then queue:MoveMouse({ x = math.random(300, 700), y = math.random(200, 550) }, { x = 1, y = 0 }) end
end
