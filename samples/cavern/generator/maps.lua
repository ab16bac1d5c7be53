-- Turns a plan, which is drawn in letters, into a Tiled map.

local Noise = require("picture").Noise
local ids = require("tilesets").ids

---@class Thing what a letter of a plan stands for
---@field class string the name of a prefab
---@field name? string
---@field size? integer[] in cells. It stands on the bottom of its letter's cell
---@field route? integer[] the cells that it travels to the right and down
---@field properties? string[][] each has a name, a Tiled type and a value. An object's value is its letter

---@class Plan
---@field tileset string
---@field cells string
---@field things table<string, Thing>
---@field backdrops [string, number][] each has a picture and its parallax
---@field walled? integer the column from which there is a wall behind
---@field glows? boolean whether its pools shine in the dark

local maps = {}

local plain = {
    ["/"] = ids.rise, ["\\"] = ids.fall, ["="] = ids.plank, ["^"] = ids.spikes, B = ids.crate, G = ids.gate,
}

---@param At fun(x: integer, y: integer): string
---@return integer? id
local function GroundTile(At, x, y)
    if At(x, y) ~= "#" then return plain[At(x, y)] end
    if At(x, y - 1) == "/" then return ids.underRise end
    if At(x, y - 1) == "\\" then return ids.underFall end
    local function Open(bit, across, down) return At(x + across, y + down):find("[#/\\]") and 0 or bit end
    local open = Open(1, 0, -1) + Open(2, 1, 0) + Open(4, 0, 1) + Open(8, -1, 0)
    return open == 0 and Noise(x, y) < 0.12 and ids.pebbles or open
end

---@param At fun(x: integer, y: integer): string
---@return integer? id
local function PlantTile(At, x, y)
    if At(x, y) ~= "." or Noise(x, y) > 0.6 then return nil end
    if At(x, y + 1) == "#" then return Noise(x, y) < 0.18 and ids.flower or ids.tuft end
    return At(x, y - 1) == "#" and ids.hanging or nil
end

---@param plan Plan
---@return string
function maps.Tmx(plan)
    local rows = {}
    for row in plan.cells:gmatch("%S+") do rows[#rows + 1] = row end
    local width, height = #rows[1], #rows
    local function At(x, y) -- the edges go on for ever
        local column = math.max(0, math.min(x, width - 1)) + 1
        return rows[math.max(0, math.min(y, height - 1)) + 1]:sub(column, column)
    end

    local lines, layers = {}, 0
    local function Add(text, ...) lines[#lines + 1] = text:format(...) end
    local function OpenLayer(tag, name, attributes, isLit)
        layers = layers + 1
        Add(' <%s id="%d" name="%s"%s>', tag, layers, name, attributes)
        if not isLit then Add('  <properties><property name="lit" type="bool" value="false"/></properties>') end
    end
    local function AddTiles(name, isLit, Choose)
        local csv = {}
        for y = 0, height - 1 do
            local numbers = {}
            for x = 0, width - 1 do numbers[x + 1] = (Choose(At, x, y) or -1) + 1 end
            csv[y + 1] = table.concat(numbers, ",")
        end
        if not table.concat(csv):find("[1-9]") then return end
        OpenLayer("layer", name, (' width="%d" height="%d"'):format(width, height), isLit)
        Add('  <data encoding="csv">\n%s\n</data>\n </layer>', table.concat(csv, ",\n"))
    end

    for _, backdrop in ipairs(plan.backdrops) do
        local name, parallax = backdrop[1], backdrop[2]
        local attributes = ' offsetx="-160" offsety="%g" parallaxx="%g" parallaxy="%g" repeatx="1"'
        OpenLayer("imagelayer", name, attributes:format(45 * parallax - 90, parallax, parallax / 2), false)
        Add('  <image source="%s.png"/>\n </imagelayer>', name)
    end
    AddTiles("Behind", true, function(_, x) return x >= (plan.walled or width) and ids.wall or nil end)
    AddTiles("Plants", true, PlantTile)

    local placed, idOfLetter = {}, {}
    for x = 0, width - 1 do
        for y = 0, height - 1 do
            if plan.things[At(x, y)] then
                placed[#placed + 1] = { x = x, y = y, thing = plan.things[At(x, y)] }
                idOfLetter[At(x, y)] = #placed
            end
        end
    end
    local objects = #placed
    OpenLayer("objectgroup", "Things", "", true)
    for id, place in ipairs(placed) do
        local thing = place.thing
        local size, properties = thing.size or { 1, 1 }, {}
        local left, top, across, down = place.x * 16, (place.y + 1 - size[2]) * 16, size[1] * 16, size[2] * 16
        local function Property(name, kind, value)
            properties[#properties + 1] = ('    <property name="%s" type="%s" value="%s"/>'):format(name, kind, value)
        end
        for _, given in ipairs(thing.properties or {}) do
            local name, kind, value = table.unpack(given)
            Property(name, kind, kind == "object" and idOfLetter[value] or (value:gsub("\n%s*", "&#10;")))
        end
        if thing.route then
            objects = objects + 1
            Add('  <object id="%d" x="%d" y="%d"><polyline points="0,0 %d,%d"/></object>', objects, left + across // 2,
                top + down // 2, thing.route[1] * 16, thing.route[2] * 16)
            Property("route", "object", objects)
        end
        Add('  <object id="%d"%s type="%s" x="%d" y="%d" width="%d" height="%d"%s>', id,
            thing.name and (' name="%s"'):format(thing.name) or "", thing.class, left, top, across, down,
            #properties == 0 and "/" or "")
        if #properties > 0 then
            Add("   <properties>\n%s\n   </properties>\n  </object>", table.concat(properties, "\n"))
        end
    end
    Add(" </objectgroup>")

    AddTiles("Pools", not plan.glows, function(_, x, y)
        if At(x, y) ~= "~" then return nil end
        return At(x, y - 1) == "~" and ids.depths or ids.surface
    end)
    AddTiles("Ground", true, GroundTile)

    return ([[
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="%d" height="%d" tilewidth="16" tileheight="16"
     infinite="0" nextlayerid="%d" nextobjectid="%d">
 <tileset firstgid="1" source="%s.tsx"/>
%s
</map>
]]):format(width, height, layers + 1, objects + 1, plan.tileset, table.concat(lines, "\n"))
end

return maps
