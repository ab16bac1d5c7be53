-- A picture of up to 255 colours, each 0xRRGGBB. Pixels count from 0 at the top left, and nil is clear.

---@class Picture
---@field width integer
---@field height integer
---@field pixels table<integer, integer?>
local Picture = {}
Picture.__index = Picture

---@param width integer
---@param height integer
---@param paint? fun(x: integer, y: integer): integer?
---@return Picture
function Picture.New(width, height, paint)
    local picture = setmetatable({ width = width, height = height, pixels = {} }, Picture)
    if paint then picture:Paint(0, 0, width, height, paint) end
    return picture
end

--- The same number from 0 to 1 for the same place, on any machine.
---@param x integer
---@param y integer
---@return number
function Picture.Noise(x, y)
    local bits = (x * 374761393 + y * 668265263 + 1013904223) & 0xffffffff
    bits = (bits ~ bits >> 13) * 1274126177 & 0xffffffff
    return ((bits ~ bits >> 16) & 0xffff) / 0x10000
end

---@param paint fun(x: integer, y: integer): integer? takes a place within the rectangle
function Picture:Paint(left, top, width, height, paint)
    for y = 0, height - 1 do
        for x = 0, width - 1 do
            local at = (top + y) * self.width + left + x
            self.pixels[at] = paint(x, y) or self.pixels[at]
        end
    end
end

--- Draws rows of letters, which are separated by white space. A letter with no colour is left clear.
---@param text string
---@param colors table<string, integer>
function Picture:Stamp(left, top, text, colors)
    for row in text:gmatch("%S+") do
        self:Paint(left, top, #row, 1, function(x) return colors[row:sub(x + 1, x + 1)] end)
        top = top + 1
    end
end

local function Chunk(kind, data)
    local crc = 0xffffffff
    for byte in (kind .. data):gmatch(".") do
        crc = crc ~ byte:byte()
        for _ = 1, 8 do crc = crc >> 1 ~ 0xedb88320 * (crc & 1) end
    end
    return string.pack(">I4", #data) .. kind .. data .. string.pack(">I4", crc ~ 0xffffffff)
end

--- Each picture is small enough for one block that is stored without compression.
---@return string
function Picture:Png()
    local palette, indices, bytes = { "\0\0\0" }, {}, {}
    for at = 0, self.width * self.height - 1 do
        if at % self.width == 0 then bytes[#bytes + 1] = "\0" end
        local color = self.pixels[at]
        if color and not indices[color] then
            indices[color] = #palette
            palette[#palette + 1] = string.pack(">I3", color)
        end
        bytes[#bytes + 1] = string.char(indices[color] or 0)
    end
    local rows, low, high = table.concat(bytes), 1, 0
    for at = 1, #rows do
        low = (low + rows:byte(at)) % 65521
        high = (high + low) % 65521
    end
    local stream = string.pack("<c3I2I2", "\x78\1\1", #rows, #rows ~ 0xffff) .. rows .. string.pack(">I2I2", high, low)
    local header = string.pack(">I4I4BBBBB", self.width, self.height, 8, 3, 0, 0, 0)
    return "\x89PNG\r\n\x1a\n" .. Chunk("IHDR", header) .. Chunk("PLTE", table.concat(palette)) .. Chunk("tRNS", "\0")
        .. Chunk("IDAT", stream) .. Chunk("IEND", "")
end

return Picture
