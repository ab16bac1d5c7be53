-- Makes duel's textures and sounds: ./xge env lua samples/duel/generator/art.lua samples/duel/assets

local assets = assert(arg[1], "usage: lua art.lua ASSETS_FOLDER")

local function Save(name, contents)
    local file <close> = assert(io.open(assets .. "/" .. name, "wb"))
    assert(file:write(contents))
end

local function Clamp(value) return math.max(0, math.min(value, 1)) end

--- From 0 to 1, and the same for the same whole numbers.
local function Speckle(x, y) return math.sin(x * 127.1 + y * 311.7) * 43758.5 % 1 end

-- Textures

local function PngChunk(kind, data)
    local crc = 0xffffffff
    for byte in (kind .. data):gmatch(".") do
        crc = crc ~ byte:byte()
        for _ = 1, 8 do crc = crc >> 1 ~ 0xedb88320 * (crc & 1) end
    end
    return string.pack(">I4", #data) .. kind .. data .. string.pack(">I4", crc ~ 0xffffffff)
end

--- 128 texels square, which fits one block that is stored without compression.
---@param shade fun(u: number, v: number): number, number, number red, green and blue, for a place from 0 to 1
local function SavePng(name, shade)
    local size, bytes = 128, {}
    for y = 0.5, size do
        bytes[#bytes + 1] = "\0"
        for x = 0.5, size do
            for _, value in ipairs { shade(x / size, y / size) } do
                bytes[#bytes + 1] = string.char(Clamp(value) * 255.9 // 1)
            end
        end
    end
    local rows, low, high = table.concat(bytes), 1, 0
    for at = 1, #rows do
        low = (low + rows:byte(at)) % 65521
        high = (high + low) % 65521
    end
    local stream = string.pack("<c3I2I2", "\x78\1\1", #rows, #rows ~ 0xffff) .. rows .. string.pack(">I2I2", high, low)
    local header = string.pack(">I4I4BBBBB", size, size, 8, 2, 0, 0, 0)
    Save("textures/" .. name .. ".png",
        "\x89PNG\r\n\x1a\n" .. PngChunk("IHDR", header) .. PngChunk("IDAT", stream) .. PngChunk("IEND", ""))
end

local function FromEdge(u, v) return math.min(u, v, 1 - u, 1 - v) end

SavePng("slab", function(u, v)
    local groove = Clamp(1 - math.abs(FromEdge(u, v) - 0.17) * 70)
    local grey = (0.55 + 0.37 * Clamp(FromEdge(u, v) * 24) - 0.1 * groove) * (0.95 + 0.05 * Speckle(u * 43 // 1, v * 43 // 1))
    return grey, grey, grey
end)
SavePng("bands", function(u, v)
    local belt, spot = math.abs(v - 0.5), math.sqrt(((u * 6 % 1 - 0.5) / 3) ^ 2 + (v - 0.5) ^ 2)
    local grey = 1 - 0.78 * Clamp((0.11 - belt) * 90) * Clamp((spot - 0.055) * 90)
    return grey, grey, grey
end)
SavePng("crate", function(u, v)
    local isFrame = FromEdge(u, v) < 0.13 or math.abs(u - v) < 0.09
    local gap = isFrame and 0 or Clamp(1 - math.abs(v * 5 % 1 - 0.5) * 12)
    local light = (isFrame and 1 or 0.74) * (1 - 0.4 * gap) * (0.92 + 0.08 * Speckle(u * 4 // 1, v * 64 // 1))
    return 0.86 * light, 0.6 * light, 0.33 * light
end)
SavePng("waves", function(u, v)
    local x, y = u * 2 * math.pi, v * 2 * math.pi
    local swell = math.sin(2 * y + 0.9 * math.sin(2 * x) + 0.5 * math.sin(3 * x + y)) + 0.4 * math.sin(x - 3 * y)
    local foam = Clamp((swell - 1.08) * 5) * 0.22 + swell * 0.022
    return 0.06 + foam, 0.36 + foam, 0.56 + foam
end)

-- Sounds

local rate = 16000

--- Notes are semitones from A, one each `beat` seconds. Each dies away, slides by `bend` semitones, and has that share
--- of noise.
local function SaveSound(name, notes, beat, length, bend, noise)
    local samples = {}
    for at = 1, ((#notes - 1) * beat + length) * rate // 1 + 2 do samples[at] = 0 end
    for place, note in ipairs(notes) do
        local phase, hiss, first, count = 0, 0, (place - 1) * beat * rate // 1, length * rate // 1
        for at = 1, count do
            local left = 1 - at / count
            phase = phase + 2 * math.pi * 440 * 2 ^ ((note + bend * (1 - left)) / 12) / rate
            hiss = hiss + (Speckle(at, place) * 4 - 2 - hiss) * (0.1 + 0.4 * left)
            local value = math.sin(phase + left * math.sin(2 * phase)) * (1 - noise) + hiss * noise
            samples[first + at] = samples[first + at] + value * left ^ 2 * math.min(at / 40, 1) * 0.6
        end
    end
    for at, sample in ipairs(samples) do
        samples[at] = string.pack("<i2", sample / (1 + math.abs(sample)) * 32767 // 1)
    end
    local format = string.pack("<I2I2I4I4I2I2", 1, 1, rate, rate * 2, 2, 16) -- one channel of 16-bit samples
    local chunks = string.pack("<c8s4c4s4", "WAVEfmt ", format, "data", table.concat(samples))
    Save("sounds/" .. name .. ".wav", string.pack("<c4s4", "RIFF", chunks))
end

SaveSound("hit", { -17 }, 0, 0.14, -9, 0.35)
SaveSound("dash", { -12 }, 0, 0.25, 12, 0.8)
SaveSound("splash", { -20 }, 0, 0.7, -10, 0.9)
SaveSound("crumble", { -30, -33 }, 0.12, 0.5, -4, 0.6)
SaveSound("go", { 3, 15 }, 0.1, 0.3, 0, 0)
SaveSound("won", { 3, 7, 10, 15, 19 }, 0.09, 0.35, 0, 0)
