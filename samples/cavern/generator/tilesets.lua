-- The tiles, in two themes, and the Tiled tileset that gives them their shapes.

local Picture = require("picture")
local Noise = Picture.Noise

local tilesets = {}

--- Tiles 0 to 15 are rock. Their bits say which sides are open: 1 above, 2 right, 4 below and 8 left.
local ids = {
    rise = 16, fall = 17, underRise = 18, underFall = 19, plank = 20, spikes = 21, crate = 22, gate = 23,
    surface = 24, depths = 28, wall = 29, pebbles = 30, tuft = 32, flower = 33, hanging = 34,
}
tilesets.ids = ids

--- Shades go from dark to light.
tilesets.themes = {
    moss = {
        rock = { 0x2a1c30, 0x3e2a3a, 0x6a4444, 0x8c5c4c, 0xb07c58 }, cover = { 0x27604a, 0x48a04c, 0x9cdc58 },
        liquid = { 0x27488c, 0x3c78c8, 0xb8ecff }, wall = { 0x2c2034, 0x40303f }, bloom = { 0xe8546f, 0xffe0a0 },
    },
    slate = {
        rock = { 0x1c1a34, 0x2c2c4c, 0x484c74, 0x646c98, 0x8c98bc }, cover = { 0x2c6478, 0x3ca0a0, 0x90ecd0 },
        liquid = { 0xc8341c, 0xff7c24, 0xffe070 }, wall = { 0x242440, 0x38385a }, bloom = { 0x9c5ce0, 0xecc8ff },
    },
}

local stones = { { 3, 2 }, { 11, 4 }, { 6, 9 }, { 14, 12 }, { 0, 8 }, { 7, 15 } }

--- Cobbles that repeat each tile: 1 in a crack, 3 at the top of a stone, and otherwise 2.
local function Cobble(x, y)
    local nearest, second, below = math.huge, math.huge, 0
    for _, stone in ipairs(stones) do
        local across, down = (x - stone[1] + 8) % 16 - 8, (y - stone[2] + 8) % 16 - 8
        local away = math.sqrt(across * across + down * down)
        second = math.min(second, math.max(away, nearest))
        if away < nearest then nearest, below = away, down + across / 2 end
    end
    return second - nearest < 0.9 and 1 or below < -1.2 and 3 or 2
end

--- `down` is how far the pixel is below open air, and `inward` how far from any other open side.
local function Rock(theme, x, y, down, inward)
    if down < 0 or down + inward < 1 then return nil end
    local coverDepth = 3 + Noise(x, 7) * 3 // 1
    if down < coverDepth then return theme.cover[down == 0 and 3 or down < coverDepth - 1 and 2 or 1] end
    if inward == 0 or down == coverDepth then return theme.rock[1] end
    local depth = math.min(down - 3, inward + 2) + Noise(x, y) * 2
    if depth > 12 then return theme.rock[Cobble(x, y) == 3 and 2 or 1] end
    return theme.rock[Cobble(x, y) + (depth > 8 and 1 or 2) - (Cobble(x, y) == 1 and 1 or 0)]
end

local drawings = {
    plank = [[
        kkkkkkkkkkkkkkkk
        wwwwwwwnwwwwwwwn
        nnnnnnnNnnnnnnnN
        nNnnnNnNnNnnnNnN
        kkkkkkkkkkkkkkkk
        ..kNk......kNk..
        ...k........k...]],
    spikes = [[
        ..m....m....m...
        ..m....m....m...
        .kmk..kmk..kmk..
        .mmM..mmM..mmM..
        .mmM..mmM..mmM..
        kmmMkkmmMkkmmMk.
        mmmMMmmmMMmmmMM.]],
    tuft = [[
        ...3........3...
        ...3..3.....2...
        .3.2..2...3.2.3.
        .2.23.2...2.2.2.]],
    flower = [[
        ....aba.........
        ...abbba........
        ....aba....aba..
        .....2.....aaa..
        ..3..2.3....2...
        ...2.22...3.2...]],
    hanging = [[
        ..12....121..1..
        ..2......2...2..
        ..23.....23..3..
        ...2.....2......
        ...3....32......
        .........2......
        .........3......]],
}

---@return Picture
function tilesets.Paint(theme)
    local picture, far = Picture.New(128, 80), 99
    local function Tile(id, paint) picture:Paint(id % 8 * 16, id // 8 * 16, 16, 16, paint) end
    local function Draw(name, top)
        picture:Stamp(ids[name] % 8 * 16, ids[name] // 8 * 16 + top, drawings[name], {
            k = 0x1a1226, w = 0xd8a068, n = 0x9a6240, N = 0x5e3a2e, m = 0xe8ecf8, M = 0x8c90b0, a = theme.bloom[1],
            b = theme.bloom[2], ["1"] = theme.cover[1], ["2"] = theme.cover[2], ["3"] = theme.cover[3],
        })
    end
    for open = 0, 15 do
        Tile(open, function(x, y)
            local function From(side, distance) return open & side ~= 0 and distance or far end
            return Rock(theme, x, y, From(1, y), math.min(From(2, 15 - x), From(4, 15 - y), From(8, x)))
        end)
    end
    Tile(ids.rise, function(x, y) return Rock(theme, x, y, x + y - 15, far) end)
    Tile(ids.fall, function(x, y) return Rock(theme, x, y, y - x, far) end)
    Tile(ids.underRise, function(x, y) return Rock(theme, x, y, x + y + 1, far) end)
    Tile(ids.underFall, function(x, y) return Rock(theme, x, y, y - x + 16, far) end)
    Tile(ids.pebbles, function(x, y)
        local away = (x - 7) ^ 2 + (y - 8) ^ 2 * 2
        return away < 14 and theme.rock[y < 8 and 3 or 2] or Rock(theme, x, y, far, far)
    end)
    Tile(ids.wall, function(x, y) return theme.wall[Cobble(x, y) == 1 and 1 or 2] end)
    Tile(ids.crate, function(x, y)
        local inset = math.min(x, y, 15 - x, 15 - y)
        if inset == 0 or inset == 3 then return 0x3e2428 end
        if math.abs(x - 7.5) + math.abs(y - 7.5) < 4 then return x < 8 and 0x8ff5f0 or 0x35b6d0 end
        return inset < 3 and 0xd8a068 or 0x9a6240
    end)
    Tile(ids.gate, function(x, y)
        if math.min(x, y, 15 - x, 15 - y) == 0 then return theme.rock[1] end
        local away = math.abs(x - 7.5) + math.abs(y - 7.5)
        if away == 5 or away == 1 then return 0x8ff5f0 end
        return theme.rock[math.min(x, y) == 1 and 5 or 3]
    end)
    for frame = 0, 3 do
        Tile(ids.surface + frame, function(x, y)
            local down = y - 3 - math.sin((x + frame * 4) * math.pi / 8) * 1.4
            if down < 0 then return nil end
            return theme.liquid[down < 1.2 and 3 or down < 5 + (x + y) % 2 * 3 and 2 or 1]
        end)
    end
    Tile(ids.depths, function(x, y) return theme.liquid[Noise(x // 3, y) < 0.04 and 2 or 1] end)
    Draw("plank", 0)
    Draw("spikes", 9)
    Draw("tuft", 12)
    Draw("flower", 10)
    Draw("hanging", 0)
    return picture
end

---@param name string of the tileset and of its picture
---@return string
function tilesets.Tsx(name)
    local lines = {
        '<?xml version="1.0" encoding="UTF-8"?>',
        ('<tileset version="1.10" name="%s" tilewidth="16" tileheight="16" tilecount="40" columns="8">'):format(name),
        (' <image source="%s.png" width="128" height="80"/>'):format(name),
    }
    local function Tile(id, class, ...)
        local inside = table.concat({ ... }, "\n  ")
        local ending = inside == "" and "/>" or ">\n  " .. inside .. "\n </tile>"
        lines[#lines + 1] = (' <tile id="%d" type="%s"%s'):format(id, class, ending)
    end
    local function Box(top, height)
        return ('<objectgroup><object id="1" x="0" y="%d" width="16" height="%d"/></objectgroup>'):format(top, height)
    end
    local function Polygon(points)
        return ('<objectgroup><object id="1" x="0" y="0"><polygon points="%s"/></object></objectgroup>'):format(points)
    end
    local hazard = '<properties><property name="trigger" value="hazard"/></properties>'
    local waves = ('<frame tileid="%d" duration="180"/>'):rep(4):format(24, 25, 26, 27)

    for open = 0, 15 do Tile(open, "solid") end
    Tile(ids.rise, "slope", Polygon("0,16 16,0 16,16"))
    Tile(ids.fall, "slope", Polygon("0,0 16,16 0,16"))
    Tile(ids.underRise, "solid")
    Tile(ids.underFall, "solid")
    Tile(ids.plank, "oneWay", Box(0, 4))
    Tile(ids.spikes, "spikes", hazard, Box(12, 4))
    Tile(ids.crate, "crate", Box(0, 16))
    Tile(ids.gate, "gate", Box(0, 16))
    Tile(ids.surface, "pool", hazard, Box(8, 8), "<animation>" .. waves .. "</animation>")
    Tile(ids.pebbles, "solid")
    return table.concat(lines, "\n") .. "\n</tileset>\n"
end

return tilesets
