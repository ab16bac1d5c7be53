-- Coroutines, which no snapshot can hold. A load or a rewind cancels each that play has made or resumed.

---@type table<string, any>
local native = ...
local CountJumps, Starting, IsStopping = native.CountJumps, native.Starting, native.IsStopping
local create, resume, close, status = coroutine.create, coroutine.resume, coroutine.close, coroutine.status

--- For a coroutine, the count of loads and rewinds when it joined the game, or false once it has ended. For a function
--- from `wrap`, its coroutine. The host reads these too.
local notes = native.notes
--- The module whose Init made a coroutine, and how many of a module's are under way.
local makers, underWay = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

local function IsCancelled(thread)
    local jumps = type(thread) == "thread" and notes[thread]
    return jumps and jumps ~= CountJumps()
end

--- Only Init can make its coroutines again, so it must run again if one is cancelled.
local function CountUnderWay(thread, change)
    local maker = makers[thread]
    if not maker then return end
    underWay[maker] = (underWay[maker] or 0) + change
    native.RestartAtJumps(maker, underWay[maker] > 0)
end

local function End(thread)
    if notes[thread] then CountUnderWay(thread, -1) end
    notes[thread] = false
end

local function Create(work)
    local thread, maker = create(work), Starting()
    if not maker then notes[thread] = CountJumps() end
    if maker ~= true then makers[thread] = maker end
    return thread
end

local function Resumed(thread, ...)
    if status(thread) == "dead" then End(thread) end
    return ...
end

local function Resume(thread, ...)
    if type(thread) ~= "thread" then return resume(thread) end
    if IsCancelled(thread) then
        End(thread)
        return true -- as if it had returned
    end
    if notes[thread] == false then return false, "cannot resume dead coroutine" end
    if notes[thread] == nil and not Starting() then
        notes[thread] = CountJumps()
        CountUnderWay(thread, 1)
    end
    return Resumed(thread, resume(thread, ...))
end
coroutine.resume = Resume

function coroutine.create(work)
    local thread = Create(work)
    native.NoteCoroutine(thread)
    return thread
end

function coroutine.status(thread)
    local real = status(thread)
    return (notes[thread] == false or IsCancelled(thread)) and "dead" or real
end

local function Closed(thread, ...)
    End(thread)
    return ...
end
function coroutine.close(thread)
    if not IsCancelled(thread) and (notes[thread] ~= false or status(thread) == "dead") then
        return Closed(thread, close(thread))
    end
    return Closed(thread, true)
end

-- Hooks stay off in a coroutine that a budget has stopped, so its to-be-closed variables are left open.
local function Unwrap(thread, succeeded, ...)
    if succeeded then return ... end
    if status(thread) == "dead" and not IsStopping() then close(thread) end
    error((...), 0)
end

local function Wrap(thread)
    local function Step(...)
        if IsCancelled(thread) then return end
        return Unwrap(thread, Resume(thread, ...))
    end
    notes[Step] = thread
    return Step
end

function coroutine.wrap(work)
    local step = Wrap(Create(work))
    native.NoteCoroutine(step)
    return step
end

--- What a restore puts in the place of a coroutine.
function native.MakeEnded(isWrapped, isCancelled)
    local thread = create(function() end)
    notes[thread] = isCancelled and -1
    return isWrapped and Wrap(thread) or thread
end
