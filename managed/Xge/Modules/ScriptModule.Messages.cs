using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge;

public abstract unsafe partial class ScriptModule
{
    [EditorBrowsable(EditorBrowsableState.Never)]
    protected delegate void MessageHandler(NativeValue message, Delivery delivery);

    /// <summary>
    /// Queues a copy of the message. A route that leads nowhere is logged and counted, and gives false.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    protected bool Send<T>(T message, in Route route)
        where T : struct, IReflected => Send(Scripts, Id, message, route);

    /// <summary>
    /// For a local module: every shared module that handles the message gets it in the next tick, as recorded input.
    /// </summary>
    protected bool SendToSimulation<T>(T message)
        where T : struct, IReflected =>
        Send(Native.xg_engine_scripts(Host.Context.Engine), ScriptId.Root, message, Route.ToAll);

    /// <summary>For the code generated from <see cref="OnMessageAttribute"/>.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    protected void Handle(ulong key, MessageHandler handler)
    {
        BoundType message = Host.Types[key];
        var function = new CFunction(
            (delegate* unmanaged<void*, CPayload*, CDelivery*, Code>)&Deliver,
            new Handler(this, message, handler)
        );
        Code code = Native.xg_message_handle(Scripts, Id, message.Info->Name, &function);
        function.DestroyIfKept();
        code.Check();
    }

    /// <summary>For the code generated from <see cref="RpcAttribute"/>, as is <see cref="SendRpc"/>.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    protected NativeObject NewRpc(ulong key) => new(Host.Types[key].Desc);

    [EditorBrowsable(EditorBrowsableState.Never)]
    protected bool SendRpc(ulong key, NativeObject call)
    {
        Code code = Native.xg_net_send(Scripts, Host.Types[key].Desc, call.Value.Address);
        if (code is Code.LimitExceeded or Code.Io)
            return false;
        code.Check();
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool Send<T>(ScriptEngineId tree, ScriptId sender, T message, in Route route)
        where T : struct, IReflected =>
        RuntimeHelpers.IsReferenceOrContainsReferences<T>()
            ? SendCopy(tree, sender, message, route)
            : Send(tree, sender, Host.Types[T.Key], Unsafe.AsPointer(ref message), route);

    private bool SendCopy<T>(ScriptEngineId tree, ScriptId sender, T message, in Route route)
        where T : struct, IReflected
    {
        BoundType sent = Host.Types[T.Key];
        using var copy = new NativeObject(sent.Desc);
        message.StoreFields(copy.Value.Fields);
        return Send(tree, sender, sent, copy.Value.Address, route);
    }

    private static bool Send(ScriptEngineId tree, ScriptId sender, BoundType sent, void* message, in Route route)
    {
        using var path = new Utf8(route.Path, stackalloc byte[Utf8.StackBytes]);
        var filter = new Filter { Test = route.Filter };
        var native = new CRoute
        {
            Kind = route.Kind,
            Domain = route.Domain,
            Module = route.Module,
            Path = path.View,
        };
        if (filter.Test != null)
            native.Filter = new((delegate* unmanaged<void*, ScriptId, bool>)&Passes, Unsafe.AsPointer(ref filter));
        Code code = Native.xg_message_send(tree, sender, &native, sent.Info, sent.IsTrivial, message);
        filter.Failure?.Throw();
        return code == Code.Ok;
    }

    [UnmanagedCallersOnly]
    private static bool Passes(void* self, ScriptId module)
    {
        ref Filter filter = ref Unsafe.AsRef<Filter>(self);
        try
        {
            return filter.Failure == null && filter.Test!(module);
        }
        catch (Exception exception)
        {
            filter.Failure = ExceptionDispatchInfo.Capture(exception);
            return false;
        }
    }

    [UnmanagedCallersOnly]
    private static Code Deliver(void* self, CPayload* payload, CDelivery* delivery)
    {
        var (module, message, handle) = Handles.Get<Handler>(self);
        try
        {
            using var turn = new Turn(module);
            if (
                payload->Encoding == Interop.Encoding.Raw
                && message.IsTrivial
                && payload->Bytes.Count == message.Desc->Size
            )
            {
                handle(new(message.Desc, payload->Bytes.Items), new(delivery));
                return Code.Ok;
            }
            using var decoded = new NativeObject(message.Desc);
            Native
                .xg_codecs_decode(
                    Native.xg_scripts_codecs(module.Scripts),
                    payload,
                    message.Info,
                    decoded.Value.Address
                )
                .Check();
            handle(decoded.Value, new(delivery));
            return Code.Ok;
        }
        catch (Exception exception)
        {
            return Errors.Report(exception);
        }
    }

    private sealed record Handler(ScriptModule Module, BoundType Message, MessageHandler Handle);

    private struct Filter
    {
        public Predicate<ScriptId>? Test;
        public ExceptionDispatchInfo? Failure;
    }
}
