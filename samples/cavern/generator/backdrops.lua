-- The pictures that scroll behind the levels, by name. All but the skies repeat from side to side.

local Picture = require("picture")
local Noise = Picture.Noise

local width, height = 256, 208
local dither = { 0, 0.5, 0.75, 0.25 }

--- One of the shades for a share from 0 to 1, dithered where two meet.
local function Shade(shades, share, x, y)
    local at = math.max(0, math.min(share, 1)) * (#shades - 1)
    local isNext = (at % 1 - 0.5) * 2.5 + 0.5 > dither[x % 2 + y % 2 * 2 + 1] + 0.125
    return shades[math.min(math.floor(at) + (isNext and 2 or 1), #shades)]
end

--- A jagged line from 0 to 1, with a corner each `step` pixels.
local function Ridge(x, step, seed)
    local from, to = Noise(x // step % (width // step), seed), Noise((x // step + 1) % (width // step), seed)
    return from + (to - from) * (x % step / step)
end

--- Pillars, stalactites and stalagmites.
local function Grotto(seed, reach, color, edge)
    local function IsRock(x, y)
        local spike = Ridge(x, 32, seed) ^ 2 * reach + Ridge(x, 8, seed + 1) ^ 3 * 34 + Ridge(x, 2, seed) * 4
        return y < spike + 6 or height - y < spike * 0.8 + Ridge(x, 16, seed + 2) * 24 + 26
    end
    return Picture.New(width, height, function(x, y)
        if not IsRock(x, y) then return nil end
        return IsRock(x + 1, y) and color or edge
    end)
end

local backdrops = {}

backdrops.dusk = Picture.New(320, 180, function(x, y)
    local fromMoon = math.sqrt((x - 246) ^ 2 + (y - 38) ^ 2)
    if fromMoon < 13 then return Noise(x // 3, y // 3) < 0.18 and 0xe8d5c0 or 0xfff3da end
    if y < 90 and Noise(x, y) < 0.005 then return Noise(y, x) < 0.4 and 0xffffff or 0x9a8fd0 end
    local shades = { 0x1c1840, 0x2a2054, 0x412a68, 0x643676, 0x92467c, 0xc65f78, 0xee8a72, 0xffb878 }
    return Shade(shades, math.max(y / 140, (42 - fromMoon) / 58), x, y)
end)

backdrops.peaks = Picture.New(width, height, function(x, y)
    local function Top(at) return 62 + Ridge(at, 32, 5) * 58 + Ridge(at, 8, 6) * 9 end
    if y < Top(x) then return nil end
    if y < Top(x + 5 + y % 3) + (y - 70) / 9 and y < 118 then return 0x8a5690 end
    return Shade({ 0x553a78, 0x62407e, 0x7c4a84 }, (y - 100) / 60, x, y)
end)

backdrops.pines = Picture.New(width, height, function(x, y)
    for tree = x // 16 - 1, x // 16 + 1 do
        local middle, top = tree * 16 + Noise(tree % 16, 1) * 12, 100 + Noise(tree % 16, 2) * 38
        local down = y - top
        if down > 0 and math.abs(x - middle) < math.min(down * 0.2 + down % 7 * 0.55, 14) then
            return Shade({ 0x2c2552, 0x352a5c, 0x403066 }, (y - 135) / 60, x, y)
        end
    end
    return y > 172 and 0x403066 or nil
end)

backdrops.gloom = Picture.New(320, 180, function(x, y)
    if Noise(x, y) < 0.002 then return 0x4fb8c0 end
    return Shade({ 0x0c0e22, 0x121a36, 0x172a48, 0x1d3d58, 0x245266 }, 1 - math.abs(y - 100) / 105, x, y)
end)
backdrops.pillars = Grotto(11, 95, 0x141f3c, 0x21405c)
backdrops.stalactites = Grotto(23, 48, 0x0d1128, 0x1a2848)

return backdrops
