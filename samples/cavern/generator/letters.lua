-- The font: one row of cells, 6 by 6 pixels, for the characters from the space to Z.

local Picture = require("picture")

--- Five rows of five pixels. Each row is one digit in base 32, whose highest bit is on the left.
local shapes = {
    A = "EHVHH", B = "UHUHU", C = "FGGGF", D = "UHHHU", E = "VGUGV", F = "VGUGG", G = "FGJHF", H = "HHVHH", I = "E444E",
    J = "711HE", K = "HISIH", L = "GGGGV", M = "HRLHH", N = "HPLJH", O = "EHHHE", P = "UHUGG", Q = "EHLID", R = "UHUIH",
    S = "FGE1U", T = "V4444", U = "HHHHE", V = "HHHA4", W = "HHLRH", X = "HA4AH", Y = "HA444", Z = "V248V",
    ["0"] = "EJLPE", ["1"] = "4C44E", ["2"] = "U1EGV", ["3"] = "U161U", ["4"] = "IIV22", ["5"] = "VGU1U",
    ["6"] = "EGUHE", ["7"] = "V1244", ["8"] = "EHEHE", ["9"] = "EHF1E", ["."] = "00008", [","] = "0008G",
    ["!"] = "88808", ["?"] = "EH604", ["'"] = "44000", [":"] = "08080", ["-"] = "00E00", [">"] = "0VE40",
}

return Picture.New(59 * 6, 6, function(x, y)
    local shape = shapes[string.char(32 + x // 6)]
    if not shape or y == 5 then return nil end
    return tonumber(shape:sub(y + 1, y + 1), 32) << 1 & 32 >> x % 6 ~= 0 and 0xffffff or nil
end)
