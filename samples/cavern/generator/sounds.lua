-- The sounds, by name, as WAV files. Notes are semitones from A.

local rate = 11025

local function Square(phase) return phase % 1 < 0.35 and 0.5 or -0.27 end
local function Triangle(phase) return math.abs(phase % 1 * 4 - 2) - 1 end
local function Hiss(phase) return require("picture").Noise(math.floor(phase * 8), 0) * 2 - 1 end

---@class Voice
---@field wave fun(phase: number): number
---@field notes integer[]
---@field beat? number seconds from one note to the next
---@field length number seconds in which a note dies away
---@field bend? number semitones that it slides by
---@field volume? number

---@param voices Voice[]
---@param loopSeconds? number what sounds after this time is heard at the start
---@return string
local function Wav(voices, loopSeconds)
    local samples, period = {}, loopSeconds and math.floor(loopSeconds * rate) or math.maxinteger
    for _, voice in ipairs(voices) do
        for place, note in ipairs(voice.notes) do
            local phase, first = 0.0, math.floor((place - 1) * (voice.beat or 0) * rate)
            local count = math.floor(voice.length * rate)
            for at = 0, count do
                local left, index = 1 - at / count, (first + at) % period + 1
                phase = phase + 440 * 2 ^ ((note + (voice.bend or 0) * (1 - left)) / 12) / rate
                local value = voice.wave(phase) * left ^ 2 * math.min(at / 30, 1) * (voice.volume or 0.4)
                samples[index] = (samples[index] or 0) + value
            end
        end
    end
    local packed = {}
    for at, sample in ipairs(samples) do
        packed[at] = string.pack("<i2", sample / (1 + math.abs(sample)) * 32767 // 1)
    end
    local format = string.pack("<I2I2I4I4I2I2", 1, 1, rate, rate * 2, 2, 16) -- one channel of 16-bit samples
    return string.pack("<c4s4", "RIFF", string.pack("<c8s4c4s4", "WAVEfmt ", format, "data", table.concat(packed)))
end

return {
    jump = Wav { { wave = Square, notes = { -7 }, length = 0.16, bend = 12 } },
    gem = Wav { { wave = Square, notes = { 14, 19 }, beat = 0.06, length = 0.16 } },
    stomp = Wav { { wave = Triangle, notes = { -2 }, length = 0.18, bend = -18, volume = 0.8 } },
    hurt = Wav { { wave = Square, notes = { -3, -9 }, beat = 0.08, length = 0.22, bend = -8 } },
    crumble = Wav { { wave = Hiss, notes = { -14 }, length = 0.35, bend = -14 } },
    talk = Wav { { wave = Triangle, notes = { 3, 0, 5 }, beat = 0.05, length = 0.06 } },
    chime = Wav { { wave = Triangle, notes = { 3, 7, 10, 15, 19 }, beat = 0.08, length = 0.4 } },
    music = Wav({
        { wave = Triangle, notes = { -24, -28, -21, -26 }, beat = 2.4, length = 2.8, volume = 0.4 },
        { wave = Triangle, beat = 0.3, length = 0.7, volume = 0.15, notes = {
            -12, -5, 0, 3, 7, 3, 0, -5, -16, -9, -4, 0, 3, 0, -4, -9,
            -9, -2, 3, 7, 10, 7, 3, -2, -14, -7, -2, 2, 5, 2, -2, 2,
        } },
    }, 9.6),
}
