using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Xge.Hosting;

namespace Xge.Loader;

/// <summary>One version of a game, with its packages. All versions share the SDK.</summary>
internal sealed class GameAssembly : AssemblyLoadContext
{
    private readonly string[] dependencies;

    public GameAssembly(string folder)
        : base("game", isCollectible: true)
    {
        dependencies = File.ReadAllLines(Path.Combine(folder, "dependencies.txt"));
        try
        {
            Assembly assembly = LoadCopy(Path.Combine(folder, "game.dll"));
            CompileAhead(assembly.GetTypes());
            Types = assembly
                .GetType("XgeTypes", throwOnError: true)!
                .GetMethod("Describe")!
                .CreateDelegate<Func<TypeModel[]>>()();
        }
        catch
        {
            Unload();
            throw;
        }
    }

    public TypeModel[] Types { get; private set; }

    /// <summary>The parts of the SDK that only a swap runs would otherwise be compiled during the first one.</summary>
    public static void PrepareSdk()
    {
        Type[] sdk = typeof(ScriptHost).Assembly.GetTypes();
        Type[] modules = [typeof(ScriptModule), typeof(ModuleTasks)];
        CompileAhead(sdk.Where(type => type.Namespace == "Xge.Hosting"));
        CompileAhead(sdk.Where(type => modules.Contains(type.DeclaringType ?? type)));
    }

    /// <summary>The runtime holds a context until its code has gone, so the context lets go first.</summary>
    public void Release()
    {
        Types = [];
        Unload();
    }

    /// <summary>The task ends when the code has gone, or when it has been reported as staying.</summary>
    public Task BeginUnload()
    {
        Release();
        return Watch(new WeakReference(this, trackResurrection: true));
    }

    protected override Assembly? Load(AssemblyName name) =>
        name.Name == "Xge" ? typeof(ScriptHost).Assembly
        : Find($"{name.Name}.dll") is { } path ? LoadCopy(path)
        : null;

    protected override nint LoadUnmanagedDll(string name) =>
        Find(name, $"{name}.so", $"lib{name}.so", $"{name}.dll") is { } path ? LoadUnmanagedDllFromPath(path) : 0;

    /// <summary>
    /// So that the JIT works now, beside the running game, and not during the swap or the ticks after it.
    /// </summary>
    private static void CompileAhead(IEnumerable<Type> types)
    {
        const BindingFlags Own =
            BindingFlags.DeclaredOnly
            | BindingFlags.Public
            | BindingFlags.NonPublic
            | BindingFlags.Instance
            | BindingFlags.Static;
        foreach (Type type in types)
        {
            bool isRecord = type.GetMethod("PrintMembers", Own) != null;
            foreach (MethodBase method in type.GetMembers(Own).OfType<MethodBase>())
            {
                if (method.ContainsGenericParameters || method.GetMethodBody() == null)
                    continue;
                if (isRecord && method is MethodInfo && method.IsDefined(typeof(CompilerGeneratedAttribute)))
                    continue; // seldom called
                RuntimeHelpers.PrepareMethod(method.MethodHandle);
            }
        }
    }

    private static async Task Watch(WeakReference context)
    {
        const int Attempts = 8;
        for (int attempt = 0; attempt < Attempts && context.IsAlive; attempt++)
        {
            await Task.Delay(millisecondsDelay: 4 << attempt).ConfigureAwait(false);
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        if (context.IsAlive)
            Log.Warning(
                "the old C# cannot be unloaded, and its memory is lost: a thread, a timer, "
                    + "or a handler of a static event still refers to it"
            );
    }

    /// <summary>From memory, so that the files stay free to be built again.</summary>
    private Assembly LoadCopy(string path)
    {
        string pdb = Path.ChangeExtension(path, ".pdb");
        using FileStream? symbols = File.Exists(pdb) ? File.OpenRead(pdb) : null;
        using FileStream code = File.OpenRead(path);
        return LoadFromStream(code, symbols);
    }

    private string? Find(params string[] names) =>
        Array.Find(dependencies, path => names.Contains(Path.GetFileName(path)));
}
