---@meta
-- XGE's API, for the Lua language server. The engine writes this file; do not edit it.

---@alias xg.Entity integer
---@alias xg.ActorID integer
---@alias xg.ModuleId integer

---The engine's types are in here too, by their C++ names: xg.Transform, xg.Physics.
xg = {}

---@class xg.Value
local Value = {}

---A value of its own, which no longer follows the component or field that it was read from.
---@generic T
---@param self T
---@return T
function Value.Copy(self) end

---@class xg.TypeOptions
---@field tooltip? string
---@field formerly? string earlier names, separated by commas
---@field transient? boolean a component that snapshots restore to its default

---@class xg.ModuleOptions : xg.TypeOptions
---@field group? string Input, Gameplay (the default), Animation, RenderPrep, LateUpdate, or a group of your own
---@field after? string the group that a group of your own follows
---@field base? xg.Module a module whose fields and functions this one starts with

---@class xg.FieldOptions
---@field [1]? any the default
---@field type? any a type, or a name such as "entity", "uint8", "game.Ball[]" or "map<string, int32>"
---@field range? number[]
---@field tooltip? string
---@field formerly? string earlier names, separated by commas
---@field transient? boolean left out of snapshots
---@field replicated? boolean
---@field interpolated? boolean
---@field fromOwner? boolean
---@field quantum? number

---Marks a table as no part of the state, such as a cache. Make it in Init or at the top level of a script.
---@generic T: table
---@param cache T
---@return T
function xg.Transient(cache) end

---A field with more to it than a default.
---@param options xg.FieldOptions
---@return any
function xg.Field(options) end

---Declares a field that is a dictionary. Each type is a type, its name, or another xg.Map or xg.Set.
---@param key any
---@param value any
---@param default? table
---@return any
function xg.Map(key, value, default) end

---Declares a field that is a set.
---@param key any
---@param default? table
---@return any
function xg.Set(key, default) end

---As value:Copy(), which a map or a set does not have.
---@generic T
---@param value T
---@return T
function xg.Copy(value) end

---@generic T
---@param name `T`
---@param fields? table<string, any>
---@param options? xg.TypeOptions
---@return T
function xg.Component(name, fields, options) end

---A struct for the fields of other types.
xg.Struct = xg.Component
---A struct that the world has one of.
xg.Resource = xg.Component

---@generic T
---@param name `T`
---@param fields? table<string, any>
---@param options? xg.TypeOptions
---@return T
function xg.Message(name, fields, options) end

---@class xg.RpcOptions : xg.TypeOptions
---@field toServer? boolean
---@field toOwner? boolean
---@field toAll? boolean
---@field unreliable? boolean
---@field fromAnyone? boolean

---A message that crosses the network. It also has the fields `subject`, an entity, and `caller`, a player.
---@generic T
---@param name `T`
---@param fields table<string, any>
---@param options xg.RpcOptions
---@return T
function xg.Rpc(name, fields, options) end

---@param name string
---@param values string[]
---@param options? xg.TypeOptions
---@return any
function xg.Enum(name, values, options) end

---@generic T
---@param name `T`
---@param fields? table<string, any>
---@param options? xg.ModuleOptions
---@return T
function xg.Module(name, fields, options) end

---A scoped system. Each method is listed as Name = { "parameter: type", returns = "type" }.
---@generic T
---@param name `T`
---@param fields? table<string, any>
---@param methods? table<string, table>
---@param options? xg.TypeOptions
---@return T
function xg.System(name, fields, methods, options) end

---A module type that calls update(dt, components..., entity) for each match, in each tick.
---@param name string
---@param terms any[]
---@param update fun(dt: number, ...: any)
---@param options? xg.ModuleOptions
---@return xg.Module
function xg.EcsSystem(name, terms, update, options) end

---A type of any language, by its name.
---@generic T
---@param name `T`
---@return T
function xg.Type(name) end

---A JSON or CSV file under assets/, as plain tables that are in no save. A CSV file gives a list of its rows. Every call
---gives the same table, so do not change it.
---@param file string
---@param type? any checks the value, or each row of a list, against this type, and fills in its defaults
---@return any
function xg.LoadData(file, type) end

---@param text any
function xg.Warn(text) end

---@class xg.Term

---@param component any
---@param ... string the fields that EachValues passes; with none, all
---@return xg.Term
function xg.Read(component, ...) end

xg.Write = xg.Read

---@param component any
---@return xg.Term
function xg.With(component) end

xg.Without, xg.Changed, xg.OptionalRead, xg.OptionalWrite = xg.With, xg.With, xg.With, xg.With

---@class xg.Query
local Query = {}

---Calls visit(components..., entity) for each match.
---@param visit fun(...: any)
function Query:Each(visit) end

---Calls visit(numbers..., entity) for each match, and stores its results in the fields that the query writes.
---@param visit fun(...: any): ...: any
function Query:EachValues(visit) end

---@return integer
function Query:Count() end

---@return xg.Entity[]
function Query:Entities() end

---The net effect of what happened since the last Poll. Handle `removed` first.
---@class xg.Changes
---@field removed xg.Entity[] these may be dead
---@field added xg.Entity[]
---@field changed xg.Entity[] none of `added`

---@class xg.Observer
local Observer = {}

---What already existed is in the first batch, as added. A restore reports everything as removed and added.
---@return xg.Changes
function Observer:Poll() end

---@alias xg.ObservedEvent "Added"|"Removed"|"Changed"

---@class xg.Entities
xg.entities = {}

---@param ... xg.Value components, or their types for defaults
---@return xg.Entity
function xg.entities:Create(...) end

---@param entity xg.Entity
function xg.entities:Destroy(entity) end

---Replaces a component that is already there.
---@param entity xg.Entity
---@param component xg.Value
function xg.entities:Add(entity, component) end

---@param entity xg.Entity
---@param component xg.Value|string|function
function xg.entities:Remove(entity, component) end

---@param entity xg.Entity?
---@param component xg.Value|string|function
---@return boolean
function xg.entities:Has(entity, component) end

---The component itself and not a copy, or nil.
---@generic T
---@param entity xg.Entity?
---@param component T
---@return T
function xg.entities:Get(entity, component) end

---@param entity xg.Entity?
---@return boolean
function xg.entities:IsAlive(entity) end

---@return integer
function xg.entities:Count() end

---Made on first request.
---@generic T
---@param resource T
---@return T
function xg.entities:Resource(resource) end

---@param ... xg.Value|xg.Term|string|function a component alone is written
---@return xg.Query
function xg.entities:Query(...) end

---The simulation's entities, for a local module to read. In such a module, xg.entities are the local ones.
---@class xg.SharedEntities
xg.shared = {}

---A copy of the component, or nil.
---@generic T
---@param entity xg.Entity?
---@param component T
---@return T
function xg.shared:Get(entity, component) end

---@param entity xg.Entity?
---@return boolean
function xg.shared:IsAlive(entity) end

---A copy of the resource, or nil while the simulation has none.
---@generic T
---@param resource T
---@return T
function xg.shared:Resource(resource) end

---The entities that have all of these components.
---@param ... xg.Value|string|function
---@return xg.Entity[]
function xg.shared:With(...) end

---@class xg.Route
xg.Route = {}

---@param module xg.Module|xg.ModuleId
---@return xg.Route
function xg.Route.Direct(module) end

xg.Route.ChildrenOf, xg.Route.ParentOf, xg.Route.SiblingsOf = xg.Route.Direct, xg.Route.Direct, xg.Route.Direct

---Through the sender's ancestors, until a handler returns true.
---@return xg.Route
function xg.Route.ToParent() end

---@return xg.Route
function xg.Route.ToChildren() end

---@return xg.Route
function xg.Route.ToSiblings() end

---@param domain "Main"|"Worker"|"Pinned"|"Dedicated"
---@return xg.Route
function xg.Route.ToDomain(domain) end

---@param path string such as "../hud"
---@return xg.Route
function xg.Route.ToSpecificNode(path) end

---@param accepts fun(module: xg.ModuleId): boolean
---@return xg.Route
function xg.Route.Filtered(accepts) end

---As a number of loops.
xg.Forever = -1

---A field of an entity's component, or with no path the whole component. The items in a path count from 0.
---@param entity xg.Entity?
---@param component xg.Value|string|function
---@param path? string such as "position.y"
---@return xg.FieldRef
function xg.FieldOf(entity, component, path) end

---@param resource xg.Value|string|function
---@param path string
---@return xg.FieldRef
function xg.ResourceField(resource, path) end

---@param module xg.Module|xg.ModuleId of any language
---@param path string
---@return xg.FieldRef
function xg.ModuleField(module, path) end

---@class xg.TweenAndTimerOptions : xg.TweenOptions.Fields, xg.TimerOptions.Fields

---Steps that play one after another. Where they take a field, a string names one of the owner's.
---@class xg.Sequence
local Sequence = {}

---@param seconds number
---@return xg.Sequence
function Sequence:Wait(seconds) end

---Until a message of this type is sent along a route that includes the owner.
---@param message xg.Value|string|function
---@return xg.Sequence
function Sequence:WaitFor(message) end

---@param message xg.Value
---@param path? string from the owner to the recipient, which is otherwise the owner
---@return xg.Sequence
function Sequence:Send(message, path) end

---@param message xg.Value
---@return xg.Sequence
function Sequence:SendToAll(message) end

---@param method string the name of one of the owner's functions
---@return xg.Sequence
function Sequence:Call(method) end

---@param field xg.FieldRef|string
---@param value any
---@return xg.Sequence
function Sequence:Set(field, value) end

---From the value that the field has when the step begins.
---@param field xg.FieldRef|string
---@param to any
---@param seconds number
---@param motion? xg.TweenOptions.Fields
---@return xg.Sequence
function Sequence:Tween(field, to, seconds, motion) end

---The steps of another, which may repeat.
---@param steps xg.Sequence
---@return xg.Sequence
function Sequence:Then(steps) end

---Plays them all at once, and goes on when the last has ended.
---@param ... xg.Sequence
---@return xg.Sequence
function Sequence:Together(...) end

---All the steps so far play this many times in all.
---@param loops? integer by default for ever
---@return xg.Sequence
function Sequence:Repeat(loops) end

---Its first step plays in the next tick. It may be started many times.
---@param options? xg.TimerOptions.Fields
---@return xg.TimerId
function Sequence:Start(options) end

---@class xg.System : xg.Value
local System = {}

---The closest one, or nil.
---@generic T
---@param system T
---@return T?
function System:GetSystem(system) end

---@param message xg.Value
---@param route xg.Route
---@return boolean queued
function System:Send(message, route) end

---To everything below the module.
---@param message xg.Value
function System:Broadcast(message) end

---@param message xg.Value
function System:SendToAll(message) end

---Define Init(), Update(dt), Draw(blend) and Shutdown() as you need them.
---@class xg.Module : xg.System
local Module = {}

---For a local module: every shared module that handles the message gets it in the next tick, as recorded input.
---@param message xg.Value
---@return boolean
function Module:SendToSimulation(message) end

---The closest one, or else an error.
---@generic T
---@param system T
---@return T
function Module:Require(system) end

---@generic T
---@param system T
---@param fields? table
---@return T
function Module:RegisterSystem(system, fields) end

---@generic T
---@param message T
---@param handler fun(self: any, message: T, sender: xg.ModuleId): boolean?
function Module:On(message, handler) end

---Hears when a component is added, changed or removed. Make it once, in Init; it ends with the module.
---@param component xg.Value|string|function
---@param ... xg.ObservedEvent by default all three
---@return xg.Observer
function Module:Observe(component, ...) end

---Hears when entities are created (`added`) and destroyed (`removed`).
---@param ... xg.ObservedEvent
---@return xg.Observer
function Module:ObserveEntities(...) end

---It arrives as a message to all modules: on this machine, when there is no network.
---@param call xg.Value
---@return boolean accepted false when the network refuses it, and the log says why
function Module:SendRpc(call) end

---A timer, which is state. xg.Timers cancels and pauses it.
---@param seconds number
---@param what xg.Value|string|function a message for this module, or the name of one of its functions
---@param options? xg.TimerOptions.Fields
---@return xg.TimerId
function Module:After(seconds, what, options) end

---The same, again and again, with no drift.
---@param seconds number
---@param what xg.Value|string|function
---@param options? xg.TimerOptions.Fields
---@return xg.TimerId
function Module:Every(seconds, what, options) end

---@param field xg.FieldRef|string a string names one of this module's
---@param to any
---@param seconds number
---@param options? xg.TweenAndTimerOptions
---@return xg.TimerId
function Module:Tween(field, to, seconds, options) end

---An empty one, which this module will own.
---@return xg.Sequence
function Module:NewSequence() end

---@param moduleType xg.Module|string of any language
---@param name? string
---@param fields? table for a Lua module
---@return xg.ModuleId
function Module:AddChild(moduleType, name, fields) end

---Adds ECS systems as children, so they run in this order after the module.
---@param ... xg.Module|string
function Module:AddSystems(...) end

---@return xg.ModuleId
function Module:Id() end

---@param path string such as "../hud" or "/game/hud"
---@return xg.ModuleId?
function Module:Find(path) end

---A Lua module itself, or the reflected fields of another language's.
---@param module xg.ModuleId|string
---@return any
function Module:GetModule(module) end

---@param module? xg.Module|xg.ModuleId
---@return xg.ModuleId
function Module:Parent(module) end

---@param module? xg.Module|xg.ModuleId
---@return xg.ModuleId[]
function Module:Children(module) end

---@param module? xg.Module|xg.ModuleId
---@return string
function Module:Path(module) end

---@param module? xg.Module|xg.ModuleId
---@return boolean
function Module:IsEnabled(module) end

---@param module? xg.Module|xg.ModuleId by default this one
function Module:Remove(module) end

---@param module xg.Module|xg.ModuleId
---@param parent xg.Module|xg.ModuleId
function Module:Move(module, parent) end

---@class xg.PlayerData
local PlayerData = {}

---The stored value. The fallback, which may be a type, gives whatever is not stored or no longer fits.
---@generic T
---@param key string
---@param fallback? T
---@return T
function PlayerData:Get(key, fallback) end

---Stores a boolean, number, string, reflected value, or table of those. Nil removes the key.
---@param key string
---@param value any
function PlayerData:Set(key, value) end

---@type table
local Type
