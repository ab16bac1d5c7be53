-- The sprites, by name. The *.sprites.json files in assets/sprites cut them into frames.

local Picture = require("picture")

local colors = {
    k = 0x1a1226, w = 0xfff8e8, y = 0xffd23f, Y = 0xd9902a, o = 0xff8a3c, r = 0xe8434f, R = 0x9c2a48,
    s = 0xffc9a0, S = 0xd98f70, b = 0x4a8fe0, B = 0x2f559e, n = 0x9a6240, N = 0x5e3a2e, c = 0x8ff5f0,
    C = 0x35b6d0, g = 0xb4e85a, G = 0x58a83e, p = 0xb07ae8, P = 0x6a44a8, m = 0xb5b8cc, M = 0x6c6f8a,
}

local cast = {}

--- Frames side by side. Each is a list of parts: an x, a y and a drawing.
---@return Picture
local function Strip(width, height, frames)
    local picture = Picture.New(width * #frames, height)
    for frame, parts in ipairs(frames) do
        for at = 1, #parts, 3 do
            picture:Stamp((frame - 1) * width + parts[at], parts[at + 1], parts[at + 2], colors)
        end
    end
    return picture
end

local head = [[
    ...kkkkk....
    ..kyywyykk..
    .kyyyyyykwk.
    .kyyyyyykwk.
    kYYYYYYYYkk.
    .kNssksskk..
    .kNssksskk..
    ..kSsssssk..]]
local arms = {
    down = ".krrrrrrk. krkbbbbbk. .ksbbbbsk.",
    swung = "rrkrrrrrk. kkkbbbbbsk .skbbbbkk.",
    raised = "skrrrrrrks kkkbbbbbkk rr.kbbbk..",
}
local legs = {
    still = "..kBBBBBk. ..kBBkBBk. ..kNNkNNk. ..kkkkkkk.",
    apart = "..kBBBBBk. .kBBkkBBBk kNNk..kNNk kkk....kkk",
    passing = "..kBBBBBk. ..kkBBBk.. ...kNNNk.. ...kkkkk..",
    kicking = ".kkBBBBBk. kNNBkkBBk. kkkk.kNNk. .....kkkk.",
    tucked = "..kBBBBBk. .kBBkkNNk. .kNNk.kk.. ..kk......",
}
local function Pose(bob, upper, lower) return { 3, 12, lower, 3, 8 + bob, upper, 2, bob, head } end
cast.hero = Strip(16, 16, {
    Pose(1, arms.down, legs.still), Pose(2, arms.down, legs.still),
    Pose(1, arms.swung, legs.apart), Pose(2, arms.down, legs.passing), Pose(1, arms.swung, legs.kicking),
    Pose(1, arms.down, legs.passing), Pose(1, arms.swung, legs.tucked), Pose(1, arms.raised, legs.apart),
})

local mole = [[
    ....kkkkk.....
    ...kmmwmmk....
    ..kmmmmmmmk...
    .kMMMMMMMMMk..
    ..knnnnnnnk...
    .kkwkwknnnk...
    krrnnnnnnnk...
    .kwwwwwnnnk...
    ..kwwwwGGGGk..
    .ksswwGGGssk..]]
local moleLegs = "..kGGGGGGGGk ..kGGGGGGGGk ..kNNkkkNNk. ..kkkk.kkkk."
cast.mole = Strip(16, 16, { { 1, 12, moleLegs, 1, 2, mole }, { 1, 12, moleLegs, 1, 3, mole } })

--- A dome with eyes, standing on the bottom of its frame.
local function PaintSlime(picture, frame, halfWidth, height)
    local function Depth(x, y) return 1 - ((x - 7.5) / halfWidth) ^ 2 - ((y - 14) / height) ^ 2 end
    picture:Paint(frame * 16, 0, 16, 16, function(x, y)
        if Depth(x, y) < 0 then return nil end
        if y == 15 or math.min(Depth(x - 1, y), Depth(x + 1, y), Depth(x, y - 1)) < 0 then return colors.k end
        if (x == 8 or x == 11) and math.abs(y - 14.5 + height * 0.4) < 1 then return colors.k end
        if Depth(x - 2, y - 2) < 0 and Depth(x - 1, y - 1) > 0.1 and x < 8 then return colors.w end
        return y > 12 and colors.P or colors.p
    end)
end
cast.slime = Picture.New(96, 16)
for frame, size in ipairs { { 7, 9 }, { 6.3, 10.5 }, { 7, 9 }, { 7.9, 7.5 }, { 7.9, 4.5 }, { 7.9, 2.5 } } do
    PaintSlime(cast.slime, frame - 1, size[1], size[2])
end

local batBody = "k....k kRkkRk kRRRRk kyRRyk kRRRRk .kwwk. ..kk.."
local function Flap(top, wing)
    local mirrored = wing:gsub("%S+", string.reverse)
    return { 0, top, wing, 10, top, mirrored, 5, 4, batBody }
end
cast.bat = Strip(16, 16, {
    Flap(2, "kk.... krkk.. krrrk. krrrrk .krrrr ..kkrr ....kk"),
    Flap(6, ".kkkk. krrrrk krrrrr kkrkrr ..k.kk"),
    Flap(7, "...kkk ..krrr .krrrr .krrrk .krkk. ..k..."),
})

local gem = [[
    ..kkkkk..
    .kwccCCk.
    kwcccCCCk
    kCCCCBBBk
    .kccCCBk.
    ..kcCBk..
    ...kCk...
    ....k....]]
local glint = "..w.. ..w.. wwwww ..w.. ..w.."
cast.gem = Strip(12, 12, {
    { 1, 3, gem }, { 1, 2, gem }, { 1, 2, gem, 1, 1, glint }, { 1, 3, gem, 6, 4, ".w. www .w." },
})

local flames = {
    "..o... ..oo.. .ooyo. .oyyo. oyywyo .oywo.", "...o.. ...o.. ..ooo. .oyyoo .oywyo .oywo.",
    "...... .o.... .ooo.. ooyyo. oywyyo .owyo.",
}
local stake = "kMmmMk .kMMk. .knNk. .knNk. .knNk. .knNk. .knNk. .knNk. .knNk. .knNk."
cast.torch = Strip(16, 16, {
    { 5, 6, stake, 5, 0, flames[1] }, { 5, 6, stake, 5, 0, flames[2] }, { 5, 6, stake, 5, 0, flames[3] },
})

local brazier = [[
    kkkkkkkkkkkk
    kmmmmmmmMMMk
    .kMmmmmMMMk.
    ..kkMMMMkk..
    ....kmMk....
    ....kmMk....
    ...kmmMMk...
    ..kmmmMMMk..]]
local function Fire(left, middle, right)
    return { 3, 3, flames[left], 7, 3, flames[right], 5, 1, flames[middle], 2, 8, brazier }
end
cast.brazier = Strip(16, 16, {
    { 4, 6, ".kNkkNk. kNNNkNNk", 2, 8, brazier }, Fire(1, 2, 3), Fire(2, 3, 1), Fire(3, 1, 2),
})

cast.sign = Strip(16, 16, { { 2, 4, [[
    kkkkkkkkkkkk
    knnnnnnnnnNk
    knwwnwwwnnNk
    knnnnnnnnnNk
    knwwwnwwwnNk
    kNNNNNNNNNNk
    kkkkkkkkkkkk
    ....knNk....
    ....knNk....
    ....knNk....
    ....knNk....
    ....knNk....]] } })

local ghost = [[
    ....CCCC....
    ..CCwwwwCC..
    .CwwwwwwwcC.
    .CwwwwwwwcC.
    CwBwwBwwwccC
    CwBwwBwwwccC
    CwwwwwwwwccC
    CwwBBwwwcccC
    CcwwwwwccccC
    CccccccccccC]]
cast.spirit = Strip(16, 16, {
    { 2, 1, ghost, 2, 11, "CcCCccCCccC. .C..CC..CC.." }, { 2, 2, ghost, 2, 12, ".CccCCccCCcC ..CC..CC..C." },
})

cast.crystal = Strip(16, 16, { { 2, 4, [[
    .....c......
    ....cwC.....
    ....cwC.....
    ....cwCB..c.
    .c..cwCB.cwC
    cwC.ccCB.cCB
    cwCBccCBcwCB
    .ccBccCBcCB.
    .ccCBcCBcCB.
    ..cCBcCBCB..
    ..cCBCCBCB..
    .kkkkkkkkkk.]] } })

cast.sunstone = Picture.New(16, 16, function(x, y)
    local away = math.abs(x - 7.5) * 1.25 + math.abs(y - 7.5)
    if away > 8.5 then return nil end
    if away > 7.2 then return colors.R end
    if away < 3 then return colors.w end
    return x < 8 and (y < 8 and colors.w or colors.y) or (y < 8 and colors.y or colors.o)
end)

cast.lift = Picture.New(32, 8, function(x, y)
    if y == 0 or y == 7 or x == 0 or x == 31 then return colors.k end
    if y == 4 and x % 8 > 2 and x % 8 < 5 then return colors.c end
    return y < 3 and colors.m or colors.M
end)

cast.door = Picture.New(32, 32, function(x, y)
    local away = math.sqrt((x - 15.5) ^ 2 + math.min(y - 15, 0) ^ 2)
    if away > 15 then return nil end
    if away < 10 then return away < 7 and 0x05030a or colors.k end
    if away > 14 or away < 11 or y % 6 == 1 then return colors.k end
    return y % 6 == 2 and colors.m or colors.M
end)

local heart = ".kk.kk. kwrkrrk krrrrRk krrrrRk .krrRk. ..kRk.. ...k..."
cast.hearts = Strip(8, 8, { { 0, 0, heart }, { 0, 0, (heart:gsub("[wrR]", "M")) } })

return cast
