using System.ComponentModel;
using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

public abstract unsafe partial class ScriptModule
{
    private Dictionary<string, Action>? offeredMethods;

    /// <summary>An empty one, which this module will own.</summary>
    protected Sequence NewSequence() => new(this);

    /// <summary>
    /// Calls one of this module's <see cref="MethodAttribute"/>s. The timer is state, and <see cref="Timers"/> cancels
    /// and pauses it.
    /// </summary>
    protected TimerId After(float seconds, Action method, TimerOptions? options = null) =>
        NewSequence().Wait(seconds).Call(method).Start(options);

    /// <summary>Sends this module a message.</summary>
    protected TimerId After<T>(float seconds, T message, TimerOptions? options = null)
        where T : struct, IReflected => NewSequence().Wait(seconds).Send(message).Start(options);

    /// <summary>As After, again and again, with no drift.</summary>
    protected TimerId Every(float seconds, Action method, TimerOptions? options = null) =>
        NewSequence().Wait(seconds).Call(method).Repeat().Start(options);

    protected TimerId Every<T>(float seconds, T message, TimerOptions? options = null)
        where T : struct, IReflected => NewSequence().Wait(seconds).Send(message).Repeat().Start(options);

    /// <summary>Moves a number from its present value. A string names one of this module's fields.</summary>
    protected TimerId Tween(
        FieldRef field,
        double to,
        float seconds,
        TweenOptions? motion = null,
        TimerOptions? options = null
    ) => NewSequence().Tween(field, to, seconds, motion).Start(options);

    /// <summary>The same for a vector, colour, rotation or other struct.</summary>
    protected TimerId Tween<T>(
        FieldRef field,
        T to,
        float seconds,
        TweenOptions? motion = null,
        TimerOptions? options = null
    )
        where T : struct, IReflected => NewSequence().Tween(field, to, seconds, motion).Start(options);

    /// <summary>
    /// A field of the entity's component, by the engine's names such as "position.y". No path is the whole component.
    /// </summary>
    protected FieldRef FieldOf<T>(Entity entity, string path = "")
        where T : unmanaged, IComponent =>
        new()
        {
            Home = FieldHome.Component,
            Entity = entity,
            Type = NameOfType<T>(),
            Path = path,
        };

    /// <summary>A field of a resource.</summary>
    protected FieldRef FieldOf<T>(string path)
        where T : struct, IReflected =>
        new()
        {
            Home = FieldHome.Resource,
            Type = NameOfType<T>(),
            Path = path,
        };

    /// <summary>A field of a module of any language.</summary>
    protected static FieldRef FieldOf(ScriptId module, string path) =>
        module != ScriptId.None
            ? new() { Module = module, Path = path }
            : throw new EngineException(Code.InvalidArgument, $"the module whose field is {path} is None");

    /// <summary>For the code generated from <see cref="MethodAttribute"/>.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    protected void OfferMethod(string name, Action method)
    {
        if (offeredMethods == null)
        {
            var caller = new CFunction(
                (delegate* unmanaged<void*, CStringView, bool, bool*, Code>)&CallOffered,
                this
            );
            Native.xg_timers_offer_methods(Scripts, Id, &caller);
            caller.DestroyIfKept();
        }
        (offeredMethods ??= [])[name] = method;
    }

    internal string NameOfMethod(Action method) =>
        offeredMethods?.FirstOrDefault(offered => offered.Value == method).Key
        ?? throw new EngineException(
            Code.InvalidArgument,
            $"a timer is saved, so it cannot hold a lambda: give it a method of {GetType()} that is marked [Method]"
        );

    internal string NameOfType<T>()
        where T : INamed => Host.Types[T.Key].Model.Name;

    internal string ToJson<T>(T value)
        where T : struct, IReflected
    {
        CTypeDesc* desc = Host.Types[T.Key].Desc;
        using var copy = new NativeObject(desc);
        value.StoreFields(copy.Value.Fields);
        CString json = default;
        try
        {
            Native.xg_timers_write_value(Scripts, desc, copy.Value.Address, &json).Check();
            return json.View.ToString();
        }
        finally
        {
            if (json.Text != null)
                Native.xg_memory_free(json.Text, 1);
        }
    }

    internal TimerId StartSteps(SequenceStep[] steps, TimerOptions? options) =>
        GetSystem<Timers>()!.Start(Id, steps, options);

    private void WithdrawMethods()
    {
        if (offeredMethods != null)
            Native.xg_timers_offer_methods(Scripts, Id, null);
    }

    [UnmanagedCallersOnly]
    private static Code CallOffered(void* self, CStringView name, bool onlyCheck, bool* exists)
    {
        ScriptModule module = Handles.Get<ScriptModule>(self);
        try
        {
            *exists = module.offeredMethods!.TryGetValue(name.ToString(), out Action? method);
            if (onlyCheck || method == null)
                return Code.Ok;
            using var turn = new Turn(module);
            method();
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }
}
