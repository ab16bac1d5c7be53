-- Timers, tweens and sequences, as lists of xg.SequenceStep for xg.Timers. api.lua describes them.

---@type table<string, any>
local native = ...
local Raise, QualifiedName, Module = native.Raise, native.QualifiedName, native.module
---@type table<string, any>
local xg = _G.xg

xg.Forever = -1

function xg.FieldOf(entity, component, path)
    return { home = "Component", entity = entity, type = QualifiedName(component), path = path }
end

function xg.ResourceField(resource, path) return { home = "Resource", type = QualifiedName(resource), path = path } end

function xg.ModuleField(module, path)
    if module == nil then Raise("ModuleField needs a module or its id, and got nil") end
    return { module = math.type(module) and module or Module.Id(module), path = path }
end

local Sequence = {}
Sequence.__index = Sequence

function Module:NewSequence() return setmetatable({ owner = self, steps = {} }, Sequence) end

local function Add(sequence, step)
    table.insert(sequence.steps, step)
    return sequence
end

local function StepsOf(sequence)
    if getmetatable(sequence) ~= Sequence then Raise("expected a sequence that has not been started") end
    return sequence.steps
end

local function Seconds(seconds)
    return math.type(seconds) and seconds or Raise("expected a number of seconds, got " .. type(seconds))
end

function Sequence:Wait(seconds) return Add(self, { kind = "Wait", seconds = Seconds(seconds) }) end

function Sequence:WaitFor(message) return Add(self, { kind = "WaitFor", name = QualifiedName(message) }) end

local function AddSend(sequence, kind, message, path)
    local name, json = QualifiedName(message), native.MessageToJson(message)
    return Add(sequence, { kind = kind, name = name, value = json, recipient = path })
end

function Sequence:Send(message, path) return AddSend(self, "Send", message, path) end

function Sequence:SendToAll(message) return AddSend(self, "SendToAll", message) end

function Sequence:Call(method)
    if type(method) ~= "string" then
        Raise(("a timer is saved, so it takes the name of a module's function and not a %s"):format(type(method)))
    end
    return Add(self, { kind = "Call", name = method })
end

local function AddChange(sequence, step, field, value)
    if field == nil then Raise("expected a field or the name of one, got nil") end
    step.field = type(field) == "string" and xg.ModuleField(sequence.owner, field) or field
    step.value = native.ValueToJson(step.field, value)
    return Add(sequence, step)
end

function Sequence:Set(field, value) return AddChange(self, { kind = "Set" }, field, value) end

function Sequence:Tween(field, to, seconds, motion)
    return AddChange(self, { kind = "Tween", seconds = Seconds(seconds), motion = motion }, field, to)
end

local function Append(sequence, steps)
    table.move(steps, 1, #steps, #sequence.steps + 1, sequence.steps)
    return sequence
end

local function AddGroup(sequence, steps, loops)
    return Append(Add(sequence, { kind = "InOrder", inside = #steps, loops = loops }), steps)
end

function Sequence:Then(other) return Append(self, StepsOf(other)) end

function Sequence:Together(...)
    local group = { kind = "Together" }
    local place = #Add(self, group).steps
    for at = 1, select("#", ...) do AddGroup(self, StepsOf((select(at, ...))), 1) end
    group.inside = #self.steps - place
    return self
end

function Sequence:Repeat(loops)
    local body = self.steps
    self.steps = {}
    return AddGroup(self, body, loops or xg.Forever)
end

function Sequence:Start(options)
    return Module.GetSystem(self.owner, xg.Timers):Start(Module.Id(self.owner), self.steps, options)
end

local function Countdown(module, seconds, what)
    local sequence = Module.NewSequence(module):Wait(seconds)
    return type(what) == "userdata" and sequence:Send(what) or sequence:Call(what)
end

function Module:After(seconds, what, options) return Countdown(self, seconds, what):Start(options) end

function Module:Every(seconds, what, options) return Countdown(self, seconds, what):Repeat():Start(options) end

local isOfWhole = { name = true, entity = true, unscaled = true }

function Module:Tween(field, to, seconds, options)
    local motion, whole = {}, {}
    for key, value in pairs(options or {}) do (isOfWhole[key] and whole or motion)[key] = value end
    return Module.NewSequence(self):Tween(field, to, seconds, motion):Start(whole)
end
