using System.Runtime.InteropServices;
using System.Text;

namespace Xge.Editor;

/// <summary>The functions by which the kernel and the panels call each other, as panel_link.h declares them.</summary>
internal static unsafe class Link
{
    private static KernelTable kernel;
    private static Workbench? workbench;

    /// <summary>The dotnet program and the folder of its SDK, as the engine found them.</summary>
    public static (string Program, string Sdk) Dotnet { get; private set; } = ("", "");

    /// <summary>The reply lasts until the next call. After a failure it is the error.</summary>
    public static bool Call(string method, ReadOnlySpan<byte> arguments, out ReadOnlySpan<byte> reply)
    {
        byte[] name = Encoding.UTF8.GetBytes(method);
        fixed (byte* first = name, given = arguments)
        {
            Slice answer;
            int succeeded = kernel.Call(kernel.Self, new(first, name.Length), new(given, arguments.Length), &answer);
            reply = new(answer.First, (int)answer.Count);
            return succeeded != 0;
        }
    }

    public static uint AddPicture(int width, int height, byte* pixels) => kernel.AddPicture(kernel.Self, (uint)width, (uint)height, pixels);

    public static void Draw(uint window, Vector2 origin, List<ImDrawVert> vertices, List<ushort> indices, List<UiCommand> commands)
    {
        fixed (ImDrawVert* vertex = CollectionsMarshal.AsSpan(vertices))
        fixed (ushort* index = CollectionsMarshal.AsSpan(indices))
        fixed (UiCommand* command = CollectionsMarshal.AsSpan(commands))
        {
            var list = new UiList(origin, new(vertex, vertices.Count), new(index, indices.Count), new(command, commands.Count));
            kernel.Draw(kernel.Self, window, &list);
        }
    }

    [UnmanagedCallersOnly]
    private static int Open(KernelTable* given, PanelsTable* panels, Slice dotnet, Slice sdkFolder)
    {
        kernel = *given;
        Dotnet = (dotnet.AsText(), sdkFolder.AsText());
        panels->Frame = &Frame;
        panels->Close = &Close;
        return Guard(() => workbench = new());
    }

    [UnmanagedCallersOnly]
    private static int Frame(float seconds) => Guard(() => workbench!.Frame(seconds));

    [UnmanagedCallersOnly]
    private static void Close() => Guard(() => workbench!.Dispose());

    private static int Guard(Action work)
    {
        try
        {
            work();
            return 1;
        }
        catch (Exception error)
        {
            Kernel.Log(LogLevel.Error, error.ToString());
            return 0;
        }
    }

    public readonly record struct UiCommand(Vector4 Clip, uint Picture, uint FirstIndex, uint BaseVertex, uint IndexCount);

    private readonly record struct UiList(Vector2 Origin, Slice Vertices, Slice Indices, Slice Commands);

    private readonly struct Slice(void* first, int count)
    {
        public readonly void* First = first;
        public readonly nuint Count = (nuint)count;

        public string AsText() => Encoding.UTF8.GetString((byte*)First, (int)Count);
    }

#pragma warning disable CS0649 // the kernel fills it in
    private struct KernelTable
    {
        public void* Self;
        public delegate* unmanaged<void*, Slice, Slice, Slice*, int> Call;
        public delegate* unmanaged<void*, uint, uint, byte*, uint> AddPicture;
        public delegate* unmanaged<void*, uint, UiList*, void> Draw;
    }
#pragma warning restore CS0649

    private struct PanelsTable
    {
        public delegate* unmanaged<float, int> Frame;
        public delegate* unmanaged<void> Close;
    }
}
