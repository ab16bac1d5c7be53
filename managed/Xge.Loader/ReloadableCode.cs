using System.Runtime.InteropServices;
using Xge.Hosting;
using Xge.Interop;

namespace Xge.Loader;

/// <summary>A project's C# under CoreCLR: built on demand, and loaded so that it can be unloaded.</summary>
internal sealed class ReloadableCode : IGameCode
{
    private readonly Builder builder;
    private GameAssembly running;
    private GameAssembly? spare;
    private Task unloading = Task.CompletedTask;

    // Binding a function allocates, so it is not left to whichever tick first calls it.
    static ReloadableCode() => Marshal.PrelinkAll(typeof(Native));

    private ReloadableCode(Builder builder, bool watch)
    {
        this.builder = builder;
        try
        {
            running = new(builder.Build());
        }
        catch
        {
            builder.Dispose();
            throw;
        }
        if (watch)
            builder.Prepare();
        else
            builder.Dispose(); // it starts again if a reload is asked for
    }

    public TypeModel[] Types => running.Types;

    public IEnumerable<string> OutsideSources => builder.OutsideInputs;

    public bool IsSource(string path) => IsUsualSource(path) || builder.IsInput(path);

    private static bool IsUsualSource(string path) =>
        path.StartsWith("code/", StringComparison.Ordinal)
            ? !Path.GetFileName(path).StartsWith('.')
                && (Path.GetExtension(path) == ".cs" || path.EndsWith(".api.json", StringComparison.Ordinal))
            : !path.Contains('/') && Path.GetExtension(path) is ".csproj" or ".props" or ".targets";

    public void Build()
    {
        string folder = builder.Build();
        GameAssembly.PrepareSdk();
        unloading.Wait();
        Discard();
        spare = new(folder);
    }

    public void Swap() => (running, spare) = (spare!, running);

    public void Discard()
    {
        if (spare != null)
            unloading = spare.BeginUnload();
        spare = null;
    }

    public void Dispose()
    {
        builder.Dispose();
        unloading.Wait();
        spare?.Release();
        running.Release();
    }

    /// <summary>What plugins/coreclr calls.</summary>
    [UnmanagedCallersOnly]
    private static unsafe Code Create(uint abiVersion, CHostContext* context, CCodeHost* table, CStringView cache, CStringView dotnet)
    {
        CHostContext host = *context;
        bool watch = host.Options != null && host.Options->Watch;
        return ScriptHost.Create(abiVersion, context, table, () =>
            new ReloadableCode(
                new Builder(dotnet.ToString(), host.Folder.ToString(), cache.ToString(), () => Native.xg_host_is_closing(host.Id)),
                watch
            )
        );
    }
}
