using System.Runtime.InteropServices;

namespace Xge.Editor;

/// <summary>ImGui's back end: its windows, input and draw lists go through the kernel.</summary>
internal static unsafe class Platform
{
    private const uint FirstModifier = 224, FirstMouseButton = 240;
    private static readonly Dictionary<uint, ImGuiKey> Keys = MapKeys();
    private static readonly Queue<UiEvent> Waiting = [];
    private static readonly HashSet<ImGuiKey> Held = [];
    private static readonly List<ImDrawVert> Vertices = [];
    private static readonly List<ushort> Indices = [];
    private static readonly List<Link.UiCommand> Commands = [];
    private static ImGuiMouseCursor cursor;
    private static nint clipboard;

    public static void Open(DesktopView desktop)
    {
        ImGuiIOPtr io = ImGui.GetIO();
        io.NativePtr->IniFilename = null;
        io.ConfigFlags |= ImGuiConfigFlags.DockingEnable;
        io.BackendFlags |= ImGuiBackendFlags.RendererHasVtxOffset | ImGuiBackendFlags.HasMouseCursors;
        io.ConfigInputTextCursorBlink = false; // blinking would keep an idle editor drawing
        io.ConfigDragClickToInputText = true;
        io.ConfigWindowsMoveFromTitleBarOnly = true;
        io.GetClipboardTextFn = (nint)(delegate* unmanaged<nint, nint>)&GetClipboard;
        io.SetClipboardTextFn = (nint)(delegate* unmanaged<nint, nint, void>)&SetClipboard;
        if (desktop.CanPlaceWindows && desktop.Monitors.Length > 0) EnableWindows(desktop);
    }

    /// <summary>Returns whether the user has asked to close the main window.</summary>
    public static bool BeginFrame(float seconds)
    {
        ImGuiIOPtr io = ImGui.GetIO();
        bool closes = false;
        foreach (UiEvent happened in EventsOfThisFrame())
        {
            closes |= happened is { Kind: UiEventKind.Close, Window: 0 };
            Feed(io, happened);
        }
        WindowView main = Window(0u);
        if (!main.IsMinimized) io.DisplaySize = main.Area.Size;
        io.DeltaTime = Math.Max(seconds, 1e-4f);
        foreach (ImGuiViewportPtr viewport in Viewports().Skip(1))
        {
            // The user or the desktop may have moved it.
            if (!viewport.PlatformWindowCreated || ImGui.IsAnyMouseDown()) continue;
            WindowView window = Window(viewport);
            if (window.IsMinimized) continue;
            viewport.PlatformRequestMove |= window.Area.Position != viewport.Pos;
            viewport.PlatformRequestResize |= window.Area.Size != viewport.Size;
        }
        ImGui.NewFrame();
        return closes;
    }

    public static void EndFrame()
    {
        if (cursor != ImGui.GetMouseCursor()) Kernel.Do("Shell.SetCursor", Math.Max((int)(cursor = ImGui.GetMouseCursor()), 0));
        Cimgui.igErrorCheckEndFrameRecover(0, 0);
        ImGui.Render();
        ImGui.UpdatePlatformWindows();
        foreach (ImGuiViewportPtr viewport in Viewports())
            if (viewport.DrawData.NativePtr != null && (viewport.ID == ImGui.GetMainViewport().ID || NumberOf(viewport) != 0)) Draw(viewport);
    }

    public static IEnumerable<ImGuiViewportPtr> Viewports() =>
        Enumerable.Range(0, ImGui.GetPlatformIO().Viewports.Size).Select(index => ImGui.GetPlatformIO().Viewports[index]);

    /// <summary>ImGui sees a frame's keys all at once, so a Ctrl that is let go just after Z must wait for the next.</summary>
    private static IEnumerable<UiEvent> EventsOfThisFrame()
    {
        foreach (UiEvent happened in Kernel.Ask<UiEvent[]>("Shell.TakeEvents")) Waiting.Enqueue(happened);
        HashSet<uint> changed = [];
        while (Waiting.TryPeek(out UiEvent? next))
        {
            bool isKey = next.Kind is UiEventKind.KeyDown or UiEventKind.KeyUp, isModifier = next.Code is >= FirstModifier and < FirstMouseButton;
            if (isKey && (isModifier && changed.Count > 0 || !changed.Add(next.Code))) break;
            yield return Waiting.Dequeue();
        }
        if (Waiting.Count > 0) Kernel.Do("Shell.KeepAwake");
    }

    private static void Feed(ImGuiIOPtr io, UiEvent happened)
    {
        bool isDown = happened.Kind == UiEventKind.KeyDown;
        switch (happened.Kind)
        {
            case UiEventKind.Pointer: io.AddMousePosEvent(happened.Value.X, happened.Value.Y); break;
            case UiEventKind.Wheel: io.AddMouseWheelEvent(-happened.Value.X, happened.Value.Y); break;
            case UiEventKind.Text: io.AddInputCharacter(happened.Code); break;
            case UiEventKind.Close:
                foreach (ImGuiViewportPtr viewport in Viewports().Skip(1)) viewport.PlatformRequestClose |= NumberOf(viewport) == happened.Window;
                break;
            case var _ when happened.Code >= FirstMouseButton:
                io.AddMouseButtonEvent((happened.Code - FirstMouseButton) switch { 1 => 2, 2 => 1, var same => (int)same }, isDown);
                break;
            case var _ when Keys.TryGetValue(happened.Code, out ImGuiKey key):
                _ = isDown ? Held.Add(key) : Held.Remove(key);
                io.AddKeyEvent(ImGuiKey.ImGuiMod_Ctrl, Held.Overlaps([ImGuiKey.LeftCtrl, ImGuiKey.RightCtrl]));
                io.AddKeyEvent(ImGuiKey.ImGuiMod_Shift, Held.Overlaps([ImGuiKey.LeftShift, ImGuiKey.RightShift]));
                io.AddKeyEvent(ImGuiKey.ImGuiMod_Alt, Held.Contains(ImGuiKey.LeftAlt));
                io.AddKeyEvent(key, isDown);
                break;
        }
    }

    /// <summary>From the engine's keys, which are numbered as in USB HID.</summary>
    private static Dictionary<uint, ImGuiKey> MapKeys()
    {
        Dictionary<uint, ImGuiKey> keys = [];
        void Run(uint code, string names)
        {
            foreach (string name in names.Split(' ')) keys[code++] = Enum.Parse<ImGuiKey>(name);
        }
        Run(4, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z _1 _2 _3 _4 _5 _6 _7 _8 _9 _0 Enter Escape Backspace Tab Space Minus Equal LeftBracket RightBracket Backslash");
        Run(51, "Semicolon Apostrophe GraveAccent Comma Period Slash CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12");
        Run(70, "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown RightArrow LeftArrow DownArrow UpArrow");
        Run(88, "KeypadEnter");
        Run(FirstModifier, "LeftCtrl LeftShift LeftAlt LeftSuper RightCtrl RightShift RightAlt RightSuper");
        return keys;
    }

    private static void Draw(ImGuiViewportPtr viewport)
    {
        Vertices.Clear();
        Indices.Clear();
        Commands.Clear();
        for (int index = 0; index < viewport.DrawData.CmdListsCount; index++)
        {
            ImDrawList* list = ((ImDrawList**)viewport.DrawData.CmdLists)[index];
            foreach (ImDrawCmd command in Items<ImDrawCmd>(list->CmdBuffer))
                Commands.Add(new(command.ClipRect, (uint)command.TextureId, (uint)Indices.Count + command.IdxOffset, (uint)Vertices.Count + command.VtxOffset, command.ElemCount));
            Vertices.AddRange(Items<ImDrawVert>(list->VtxBuffer));
            Indices.AddRange(Items<ushort>(list->IdxBuffer));
        }
        Link.Draw(NumberOf(viewport), viewport.DrawData.DisplayPos, Vertices, Indices, Commands);
    }

    private static ReadOnlySpan<T> Items<T>(ImVector vector) where T : unmanaged => new((void*)vector.Data, vector.Size);

    private static void EnableWindows(DesktopView desktop)
    {
        ImGuiIOPtr io = ImGui.GetIO();
        io.ConfigFlags |= ImGuiConfigFlags.ViewportsEnable;
        io.BackendFlags |= ImGuiBackendFlags.PlatformHasViewports | ImGuiBackendFlags.RendererHasViewports;
        io.ConfigViewportsNoAutoMerge = true; // a panel that is torn off is a window of its own, wherever it is
        ImGui.GetMainViewport().NativePtr->PlatformHandle = (void*)1; // ImGui only checks that it is not null

        ImGuiPlatformIO* platform = ImGui.GetPlatformIO().NativePtr;
        platform->Platform_CreateWindow = (nint)(delegate* unmanaged<ImGuiViewport*, void>)&Create;
        platform->Platform_DestroyWindow = (nint)(delegate* unmanaged<ImGuiViewport*, void>)&Destroy;
        platform->Platform_ShowWindow = (nint)(delegate* unmanaged<ImGuiViewport*, void>)&Show;
        platform->Platform_SetWindowPos = (nint)(delegate* unmanaged<ImGuiViewport*, Vector2, void>)&SetPosition;
        platform->Platform_SetWindowSize = (nint)(delegate* unmanaged<ImGuiViewport*, Vector2, void>)&SetSize;
        platform->Platform_SetWindowFocus = (nint)(delegate* unmanaged<ImGuiViewport*, void>)&Raise;
        platform->Platform_GetWindowFocus = (nint)(delegate* unmanaged<ImGuiViewport*, byte>)&IsFocused;
        platform->Platform_GetWindowMinimized = (nint)(delegate* unmanaged<ImGuiViewport*, byte>)&IsMinimized;
        platform->Platform_SetWindowTitle = (nint)(delegate* unmanaged<ImGuiViewport*, nint, void>)&SetTitle;
        Cimgui.ImGuiPlatformIO_Set_Platform_GetWindowPos(platform, &GetPosition);
        Cimgui.ImGuiPlatformIO_Set_Platform_GetWindowSize(platform, &GetSize);

        int count = desktop.Monitors.Length;
        var monitors = (ImGuiPlatformMonitor*)ImGui.MemAlloc((uint)(count * sizeof(ImGuiPlatformMonitor)));
        for (int index = 0; index < count; index++)
        {
            var (position, size) = desktop.Monitors[index];
            monitors[index] = new() { MainPos = position, MainSize = size, WorkPos = position, WorkSize = size, DpiScale = 1 };
        }
        *(NativeVector*)&platform->Monitors = new(count, count, (nint)monitors);
    }

    private static uint NumberOf(ImGuiViewportPtr viewport) => (uint)viewport.NativePtr->PlatformUserData;
    private static WindowView Window(uint number) => Kernel.Ask<WindowView>("Shell.GetWindow", number);
    private static WindowView Window(ImGuiViewportPtr viewport) => Window(NumberOf(viewport));

    /// <summary>Skips a viewport whose window failed to open: its number is zero, which is the main window's.</summary>
    private static void Tell(string method, ImGuiViewportPtr viewport, params object[] arguments)
    {
        if (NumberOf(viewport) != 0) Kernel.Do($"Shell.{method}", [NumberOf(viewport), .. arguments]);
    }

    [UnmanagedCallersOnly]
    private static void Create(ImGuiViewport* viewport)
    {
        try
        {
            viewport->PlatformUserData = (void*)Kernel.Ask<uint>("Shell.OpenWindow");
        }
        catch (KernelException error)
        {
            Kernel.Log(LogLevel.Error, error.Message);
        }
    }

    [UnmanagedCallersOnly]
    private static void Destroy(ImGuiViewport* viewport)
    {
        Tell("CloseWindow", viewport);
        viewport->PlatformUserData = viewport->PlatformHandle = null;
    }

    [UnmanagedCallersOnly] private static void Show(ImGuiViewport* viewport) => Tell("ShowWindow", viewport);
    [UnmanagedCallersOnly] private static void SetPosition(ImGuiViewport* viewport, Vector2 position) => Tell("SetPosition", viewport, position);
    [UnmanagedCallersOnly] private static void SetSize(ImGuiViewport* viewport, Vector2 size) => Tell("SetSize", viewport, size);
    [UnmanagedCallersOnly] private static void SetTitle(ImGuiViewport* viewport, nint title) => Tell("SetTitle", viewport, Marshal.PtrToStringUTF8(title)!);
    [UnmanagedCallersOnly] private static void Raise(ImGuiViewport* viewport) => Kernel.Do("Shell.Raise", NumberOf(viewport));
    [UnmanagedCallersOnly] private static void GetPosition(ImGuiViewport* viewport, Vector2* position) => *position = Window(viewport).Area.Position;
    [UnmanagedCallersOnly] private static void GetSize(ImGuiViewport* viewport, Vector2* size) => *size = Window(viewport).Area.Size;
    [UnmanagedCallersOnly] private static byte IsFocused(ImGuiViewport* viewport) => Convert.ToByte(Window(viewport).IsFocused);
    [UnmanagedCallersOnly] private static byte IsMinimized(ImGuiViewport* viewport) => Convert.ToByte(Window(viewport).IsMinimized);
    [UnmanagedCallersOnly] private static void SetClipboard(nint user, nint text) => Kernel.Do("Shell.SetClipboard", Marshal.PtrToStringUTF8(text)!);

    [UnmanagedCallersOnly]
    private static nint GetClipboard(nint user)
    {
        Marshal.FreeCoTaskMem(clipboard);
        return clipboard = Marshal.StringToCoTaskMemUTF8(Kernel.Ask<string>("Shell.GetClipboard"));
    }

    /// <summary>An ImVector that can be made here.</summary>
    private readonly record struct NativeVector(int Size, int Capacity, nint Data);
}
