-- Makes cavern's pictures, maps and sounds: ./xge env lua samples/cavern/generator/art.lua samples/cavern/assets
-- The maps are ordinary Tiled files. Running this again replaces what you have changed in them.

local assets = assert(arg[1], "usage: lua art.lua ASSETS_FOLDER")
package.path = arg[0]:gsub("art%.lua$", "?.lua")

local backdrops, cast, maps = require("backdrops"), require("cast"), require("maps")
local plans, sounds, tilesets = require("plans"), require("sounds"), require("tilesets")

---@param name string
---@param contents string
local function Save(name, contents)
    local file <close> = assert(io.open(assets .. "/" .. name, "wb"))
    assert(file:write(contents))
end

for name, picture in pairs(cast) do Save("sprites/" .. name .. ".png", picture:Png()) end
Save("sprites/font.png", require("letters"):Png())
for name, picture in pairs(backdrops) do Save("maps/" .. name .. ".png", picture:Png()) end
for name, theme in pairs(tilesets.themes) do
    Save("maps/" .. name .. ".png", tilesets.Paint(theme):Png())
    Save("maps/" .. name .. ".tsx", tilesets.Tsx(name))
end
for name, plan in pairs(plans) do Save("maps/" .. name .. ".tmx", maps.Tmx(plan)) end
for name, wave in pairs(sounds) do Save("sounds/" .. name .. ".wav", wave) end
