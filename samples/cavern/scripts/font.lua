-- Writes capitals from sprites/font.png, which has a cell for each character from the space to Z.

local font = { width = 6 }

local cells = 59
local shadow = xg.Color.FromSrgb(0x1a1226)

---@class cavern.Lettering
---@field color xg.Color
---@field scale? integer
---@field align? number from 0 for left to 1 for right

---@param canvas xg.Canvas
---@param text string
---@param x number
---@param y number
---@param style cavern.Lettering
function font.Write(canvas, text, x, y, style)
    local scale = style.scale or 1
    local side = font.width * scale
    local left = x - #text * side * (style.align or 0) // 1
    for at, letter in text:upper():gmatch("()([!-Z])") do
        local cell = letter:byte() - 32
        local sprite = xg.Sprite { texture = "sprites/font.png", position = { left + (at - 1) * side, y + scale },
            size = { side, side }, uvMin = { cell / cells, 0 }, uvMax = { (cell + 1) / cells, 1 }, color = shadow }
        canvas:AddSprite(sprite)
        sprite.position.y, sprite.color = y, style.color
        canvas:AddSprite(sprite)
    end
end

return font
