-- The `xg` table. api.lua describes it.

---@type table<string, any>
local native = ...
local Raise, TypeName = native.Raise, native.TypeName

local xg = { entities = native.entities, shared = native.shared, Type = native.Type, Copy = native.Copy }
_G.xg = setmetatable(xg, {
    __index = function(_, name)
        xg[name] = native.FindType("xg.ecs." .. name) or native.Type("xg." .. name)
        return xg[name]
    end,
})

xg.LoadData = native.LoadData
xg.Transient = native.Transient

function xg.Warn(text) native.LogWarning(tostring(text)) end

--- The metatable of what xg.Map and xg.Set give: the name of a type, and a default.
local keyedMarker = {}

---@param typeOrName any
---@return string
local function NameOf(typeOrName)
    if type(typeOrName) == "string" then return typeOrName end
    if getmetatable(typeOrName) == keyedMarker then return typeOrName.name end
    return TypeName(typeOrName) or Raise("expected a type or its name, got " .. type(typeOrName))
end

---@param options table?
---@param allowed string names, with spaces around each
---@return table
local function Options(options, allowed)
    for name in pairs(options or {}) do
        if not allowed:find(" " .. name .. " ", 1, true) then
            Raise(("there is no option %s; there are%s"):format(name, allowed:sub(1, -2)))
        end
    end
    return options or {}
end

-- Fields

--- The bits of xg::FieldFlags.
local flagBits = {
    replicated = 1 << 0,
    interpolated = 1 << 1,
    transient = 1 << 2,
    toServer = 1 << 8,
    toOwner = 1 << 9,
    toAll = 1 << 10,
    unreliable = 1 << 11,
    fromAnyone = 1 << 12,
    fromOwner = 1 << 13,
}

local function FlagsIn(options)
    local flags = 0
    for name, bit in pairs(flagBits) do flags = options[name] and flags | bit or flags end
    return flags
end

local fieldMarker = {}
function xg.Field(options)
    Options(options, " 1 type range quantum tooltip formerly transient replicated interpolated fromOwner ")
    return setmetatable(options, fieldMarker)
end

function xg.Map(key, value, default)
    return setmetatable({ name = ("map<%s,%s>"):format(NameOf(key), NameOf(value)), default = default }, keyedMarker)
end

function xg.Set(key, default)
    return setmetatable({ name = ("set<%s>"):format(NameOf(key)), default = default }, keyedMarker)
end

local typeOfLiteral = { boolean = "bool", string = "string", integer = "int32", float = "float" }

--- The name of the type that a default implies, and the default itself unless it is only a type.
---@return string?, any
local function Infer(default)
    if getmetatable(default) == keyedMarker then return default.name, default.default end
    if type(default) == "table" then
        local item = Infer(default[1])
        if getmetatable(default[1]) == keyedMarker then return item .. "[]" end -- it only shows the type
        return item and item .. "[]", default
    end
    local name, isValue = TypeName(default)
    if name then return name, isValue and default or nil end
    return typeOfLiteral[math.type(default) or type(default)], default
end

local function FieldSpec(owner, name, field, isPooled)
    if getmetatable(field) ~= fieldMarker then field = { field } end
    local inferred, default = Infer(field[1])
    local typeName = field.type and NameOf(field.type) or inferred
    if type(name) ~= "string" or not typeName then
        Raise(('%s.%s needs a name, and a default or else a type: xg.Field{ type = "entity[]" }'):format(owner, name))
    end
    if isPooled and typeName:sub(-2) == "[]" then default = nil end -- it only showed the type
    local json = ""
    if default ~= nil and default ~= "" and (type(default) ~= "table" or next(default)) then
        json = native.DefaultToJson(typeName, default)
    end
    return {
        name = name,
        type = typeName,
        defaultJson = json,
        flags = FlagsIn(field),
        range = field.range,
        quantum = field.quantum,
        tooltip = field.tooltip,
        formerly = field.formerly,
    }
end

-- Types

local specs, systems = {}, {}

---@param spec table an xg::lua::TypeSpec; any fields that it has already come first
local function Declare(spec, name, fields, options)
    if type(name) ~= "string" or not (name .. "."):gsub("::", "."):gsub("[%a_][%w_]*%.", ""):match("^$") then
        Raise(('a type needs a name such as "game.Ball", not %s'):format(name))
    end
    if specs[name] then Raise(name .. " is declared twice") end
    spec.name, spec.fields = name, spec.fields or {}
    spec.tooltip, spec.formerly, spec.transient = options.tooltip, options.formerly, options.transient
    for key, field in pairs(fields or {}) do table.insert(spec.fields, FieldSpec(name, key, field, spec.pooled)) end
    specs[name] = spec
    return native.Declare(spec)
end

function xg.Component(name, fields, options)
    return Declare({ pooled = true }, name, fields, Options(options, " tooltip formerly transient "))
end

function xg.Message(name, fields, options) return Declare({}, name, fields, Options(options, " tooltip formerly ")) end

function xg.Rpc(name, fields, options)
    options = Options(options, " toServer toOwner toAll unreliable fromAnyone tooltip ")
    local flags = FlagsIn(options)
    local target = flags & (flagBits.toServer | flagBits.toOwner | flagBits.toAll)
    if target == 0 or target & (target - 1) ~= 0 then Raise("an RPC needs one of toServer, toOwner and toAll") end
    local own = { { name = "subject", type = "entity", flags = flags }, { name = "caller", type = "uint32" } }
    return Declare({ fields = own }, name, fields, options)
end

xg.Struct, xg.Resource = xg.Component, xg.Component

function xg.Enum(name, values, options)
    return Declare({ role = "Enum", enumerators = values }, name, nil, Options(options, " tooltip formerly "))
end

-- Routes, as the kind of an xg::Route and what that kind needs

local Route = {}
xg.Route = Route
local direct, children, parent, siblings, ancestors = 0, 1, 2, 3, 4
local descendants, all, domain, path, filter = 5, 6, 7, 8, 9

local function RouteFrom(kind)
    return function(subject) return { kind, subject or Raise("this route needs an argument, and got nil") } end
end
Route.Direct, Route.ChildrenOf = RouteFrom(direct), RouteFrom(children)
Route.ParentOf, Route.SiblingsOf = RouteFrom(parent), RouteFrom(siblings)
Route.ToDomain, Route.ToSpecificNode, Route.Filtered = RouteFrom(domain), RouteFrom(path), RouteFrom(filter)
function Route.ToParent() return { ancestors } end
function Route.ToChildren() return { children } end
function Route.ToSiblings() return { siblings } end

-- Modules

local Module = native.module

function Module:Send(message, route)
    if type(route) ~= "table" then Raise("Send needs a route, such as xg.Route.ToParent()") end
    return native.Send(self, message, route[1], route[2])
end
function Module:Broadcast(message) return native.Send(self, message, descendants) end
function Module:SendToAll(message) return native.Send(self, message, all) end

function Module:AddChild(moduleType, name, fields)
    return native.AddChild(self, NameOf(moduleType):gsub("%.", "::"), name, fields)
end
function Module:AddSystems(...)
    for _, system in ipairs { ... } do self:AddChild(system) end
end

function xg.Module(name, fields, options)
    options = Options(options, " group after base tooltip formerly ")
    local spec = { role = "Module", fields = {}, group = options.group, after = options.after }
    local inherited = Module
    if options.base then
        local base = specs[NameOf(options.base)]
        if not base or base.role ~= "Module" then Raise("the base of a module is another Lua module") end
        table.move(base.fields, 1, #base.fields, 1, spec.fields)
        if not spec.group then spec.group, spec.after = base.group, base.after end
        inherited = native.Members(options.base)
    end
    local declared = Declare(spec, name, fields, options)
    local members = native.Members(declared)
    for key, member in pairs(inherited) do members[key] = member end
    return declared
end

-- Systems

local function MethodSpec(name, method)
    local spec, names = { name = name, parameters = {}, tooltip = method.tooltip }, {}
    for at, parameter in ipairs(method) do
        names[at], spec.parameters[at] = tostring(parameter):match("^%s*([%a_][%w_]*%??)%s*:%s*(%S.-)%s*$")
        if not names[at] then Raise(('a parameter of %s is written "name: type", not "%s"'):format(name, parameter)) end
    end
    for key in pairs(method) do
        if type(key) ~= "number" then Options({ [key] = true }, " returns tooltip ") end
    end
    spec.parameterNames, spec.returns = table.concat(names, ","), method.returns and NameOf(method.returns)
    return spec
end

function xg.System(name, fields, methods, options)
    local spec = { role = "System", methods = {} }
    for key, method in pairs(methods or {}) do table.insert(spec.methods, MethodSpec(key, method)) end
    local declared = Declare(spec, name, fields, Options(options, " tooltip formerly "))
    local members = native.Members(declared)
    for key in ("GetSystem Send Broadcast SendToAll"):gmatch("%S+") do members[key] = members[key] or Module[key] end
    systems[name] = declared
    return declared
end

function native.CheckDeclarations()
    for name, spec in pairs(specs) do
        local members = native.Members(name)
        for callback in (spec.role == "Module" and "Init Update Draw Shutdown" or ""):gmatch("%S+") do
            if members[callback:lower()] and not members[callback] then
                xg.Warn(("the engine never calls %s:%s; did you mean %s?"):format(name, callback:lower(), callback))
            end
        end
    end
    for name, system in pairs(systems) do
        local _, implementations = native.Members(system)
        for _, method in ipairs(specs[name].methods) do
            if not implementations[method.name] then
                Raise(("%s declares %s, but no script defines that function"):format(name, method.name))
            end
        end
    end
end

-- Queries. A term is the number of an xg::ecs::Use, a component, and the fields for EachValues.

for use, name in ipairs { "Read", "Write", "OptionalRead", "OptionalWrite", "With", "Without", "Changed" } do
    xg[name] = function(component, ...) return { use - 1, component or false, ... } end
end

function xg.EcsSystem(name, terms, update, options)
    local query, seconds = xg.entities:Query(table.unpack(terms)), 0
    local function Visit(...) update(seconds, ...) end
    local system = xg.Module(name, nil, options)
    function system:Update(dt)
        seconds = dt
        query:Each(Visit)
    end
    return system
end
