-- Closes the standard library to the world outside, and replaces what would differ from run to run.

---@type table<string, any>
local native = ...
local Raise, IsStopping, SortedKeys = native.Raise, native.IsStopping, native.SortedKeys
local rawget, type = rawget, type

if not native.trusted then
    for name in ("io os debug package require dofile loadfile load collectgarbage warn"):gmatch("%S+") do
        _G[name] = nil
    end
    string.dump = nil

    -- The collector runs at no fixed time, and runs finalizers outside the budget.
    local setmetatable = setmetatable
    function _G.setmetatable(object, meta)
        if type(meta) == "table" and (rawget(meta, "__gc") or rawget(meta, "__mode")) then
            Raise("finalizers and weak tables depend on the collector, so a script that is not trusted has neither")
        end
        return setmetatable(object, meta)
    end
end

-- Budgets. Lua calls a message handler with hooks turned off when the error comes from a hook.

local xpcall = xpcall
function _G.xpcall(work, handler, ...)
    return xpcall(work, function(message)
        if IsStopping() then return message end
        return handler(message)
    end, ...)
end

-- Order. Lua hashes with a seed and with addresses, and picks the pivots of a sort by the clock.

local pairs, next = pairs, next
_G.next = native.Next
function _G.pairs(object)
    local step, state, first = pairs(object)
    if step ~= next then return step, state, first end -- it has __pairs
    local keys, at = SortedKeys(object), 0
    return function()
        while at < #keys do
            at = at + 1
            local value = rawget(object, keys[at])
            if value ~= nil then return keys[at], value end
        end
    end, object, nil
end

local function Less(a, b) return a < b end
local min, move = math.min, table.move

--- A stable merge sort. An engine's array is read once and written once, so that whoever holds an item keeps it.
function table.sort(list, less)
    less = less or Less
    local count, from, to = #list, list, {}
    if type(list) == "userdata" then from = move(list, 1, count, 1, {}) end
    local width = 1
    while width < count do
        for start = 1, count, 2 * width do
            local left, right, stop = start, start + width, min(start + 2 * width - 1, count)
            local middle = right
            for at = start, stop do
                if right > stop or (left < middle and not less(from[right], from[left])) then
                    to[at], left = from[left], left + 1
                else
                    to[at], right = from[right], right + 1
                end
            end
        end
        from, to, width = to, from, 2 * width
    end
    if from ~= list then move(from, 1, count, 1, list) end
end

-- Maths. What stays is exact by definition; the rest is the engine's.

local exact = " abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger type ult "
for name in next, math do
    if not exact:find(" " .. name .. " ") then math[name] = nil end
end
for name, replacement in next, native.math do math[name] = replacement end

function _G.print(...)
    local parts = table.pack(...)
    for at = 1, parts.n do parts[at] = tostring(parts[at]) end
    native.LogInfo(table.concat(parts, "\t"))
end

-- Scripts. Each runs once, when it is first required or else in the order of their names.

local loaded, running, requireInstalled = {}, {}, require
function _G.require(name)
    name = tostring(name):gsub("/", ".")
    if loaded[name] ~= nil then return loaded[name] end
    local script = native.scripts[name]
    if not script and requireInstalled then return requireInstalled(name) end
    if not script then Raise(("there is no script scripts/%s.lua"):format((name:gsub("%.", "/")))) end
    if running[name] then Raise(("%s requires itself, perhaps through other scripts"):format(name)) end
    running[name] = true
    local result = script(name)
    loaded[name] = result == nil or result
    return loaded[name]
end

function native.RunScripts()
    for name in _G.pairs(native.scripts) do require(name) end
    native.CheckDeclarations()
    setmetatable(_G, {
        __newindex = function(_, name)
            Raise(("%s would be a new global, which no snapshot holds; keep it on self"):format(name))
        end,
    })
    return loaded
end
