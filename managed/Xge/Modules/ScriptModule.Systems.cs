using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

public abstract unsafe partial class ScriptModule
{
    /// <summary>By key: the systems that a load or reload has made again, until the game registers its own.</summary>
    private Dictionary<ulong, Registration>? remade;

    /// <summary>
    /// The closest one, from this module up, or null. Use <see cref="Require"/> for one that you keep.
    /// </summary>
    protected T? GetSystem<T>()
        where T : class, ISystem => (T?)Wrap(T.Key, Native.xg_system_get(Scripts, Id, T.Key));

    /// <summary>Throws if there is none. The module cannot then be moved out of the system's scope.</summary>
    protected T Require<T>()
        where T : class, ISystem => (T)Require(T.Key);

    /// <summary>Offers it, as a T, to this module and those below it, in any language.</summary>
    protected T RegisterSystem<T>(T system)
        where T : ScopedSystem, ISystem
    {
        RegisterSystem(Host.Types[T.Key], system);
        return system;
    }

    private object Require(ulong key)
    {
        void* found;
        Native.xg_system_require(Scripts, Id, default, new(Host.Types[key].Info, 1), &found).Check();
        return Wrap(key, found)!;
    }

    private object? Wrap(ulong key, void* address)
    {
        if (address == null)
            return null;
        if (Host.Systems.TryGetValue((key, (nint)address), out object? known))
            return known;
        BoundType wanted = Host.Types[key];
        if (wanted.Model is not ForeignSystemModel foreign)
            throw new EngineException(
                Code.Unsupported,
                $"the {wanted.Model.Name} in scope is not written in C#, so it must be a ForeignSystem here"
            );
        return Host.Systems[(key, (nint)address)] = foreign.Create().Bind(address, wanted.Methods, Host);
    }

    internal void RegisterAgain(BoundType offered, ScopedSystem system) =>
        (remade ??= [])[offered.Key] = RegisterSystem(offered, system);

    private Registration RegisterSystem(BoundType offered, ScopedSystem system)
    {
        if (system.Owner != null)
            throw new EngineException(Code.InvalidState, $"this {system.GetType()} has been registered before");
        if (Host.Types[system.GetType()].Desc->Fields.Count != offered.Desc->Fields.Count)
            throw new EngineException(
                Code.Unsupported,
                $"{system.GetType()} cannot be a {offered.Model.Name}, as it has fields that that type lacks"
            );

        if (remade != null && remade.Remove(offered.Key, out Registration? standing))
            return TakeOver(standing, system);

        var registration = new Registration(this, offered, system);
        var table = new CHostSystem
        {
            Size = (uint)sizeof(CHostSystem),
            Self = Handles.Hold(registration),
            Destroy = &DestroySystem,
            Call = &CallSystem,
            Store = &StoreSystem,
            Load = &LoadSystem,
        };
        void* stored;
        Native.xg_host_register_system(Host.Context.Id, Id, offered.Schema, &table, &stored).Check();
        system.Owner = this;
        system.Stored = new(offered.Desc, stored);
        system.SettleFields();
        system.StoreFields(system.Stored.Fields);
        Host.Systems[(offered.Key, (nint)stored)] = system;
        if (MustSettle(offered))
            Host.Settler.Watch(system, system.SettleFields);
        return registration;
    }

    /// <summary>Gives the game's own object the place and the state of the one that was made for it.</summary>
    private Registration TakeOver(Registration standing, ScopedSystem system)
    {
        ScopedSystem earlier = standing.System;
        system.Owner = this;
        system.Stored = earlier.Stored;
        earlier.StoreFields(system.Stored.Fields);
        system.LoadFields(system.Stored.Fields);
        Host.Systems[(standing.Offered.Key, (nint)system.Stored.Address)] = standing.System = system;
        Host.Settler.Forget(earlier);
        if (MustSettle(standing.Offered))
            Host.Settler.Watch(system, system.SettleFields);
        (earlier as IDisposable)?.Dispose();
        return standing;
    }

    [UnmanagedCallersOnly]
    private static Code StoreSystem(void* self)
    {
        ScopedSystem system = Handles.Get<Registration>(self).System;
        system.StoreFields(system.Stored.Fields);
        return Code.Ok;
    }

    [UnmanagedCallersOnly]
    private static Code LoadSystem(void* self)
    {
        ScopedSystem system = Handles.Get<Registration>(self).System;
        system.LoadFields(system.Stored.Fields);
        return Code.Ok;
    }

    [UnmanagedCallersOnly]
    private static Code CallSystem(void* self, uint method, void** arguments, void* result)
    {
        var (module, offered, system) = Handles.Get<Registration>(self);
        try
        {
            using var turn = new Turn(module);
            system.InvokeMethod((int)method, new(offered.Desc->Methods.Items + method, arguments, result));
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }

    [UnmanagedCallersOnly]
    private static void DestroySystem(void* self)
    {
        var (module, offered, system) = Handles.Get<Registration>(self);
        Handles.Release(self);
        if (system.Owner == null)
            return;
        module.host!.Systems.TryRemove((offered.Key, (nint)system.Stored.Address), out _);
        module.host.Settler.Forget(system);
        try
        {
            (system as IDisposable)?.Dispose();
        }
        catch (Exception exception)
        {
            Log.Error($"disposing of {offered.Model.Name} failed: {exception}");
        }
    }

    private sealed record Registration(ScriptModule Module, BoundType Offered, ScopedSystem System)
    {
        public ScopedSystem System { get; set; } = System;
    }
}
