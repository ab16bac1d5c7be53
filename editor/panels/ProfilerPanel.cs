using System.Text.Json;

namespace Xge.Editor;

/// <summary>Where a frame's time goes: the engine's zones, nested as they ran, for a few sampled frames a second.</summary>
internal sealed class ProfilerPanel() : Panel("Profiler")
{
    private const double SecondsBetweenSamples = 0.25;
    private readonly float[] history = new float[120];
    private Zone[] threads = [];
    private double sampledAt = double.MinValue;
    private long triangles;
    private bool isFrozen;

    public override void Draw()
    {
        if (!isFrozen && ImGui.GetTime() - sampledAt > SecondsBetweenSamples && Kernel.Ask<string>("Diagnostics.TakeTrace") is not "" and var trace) Sample(trace);
        isFrozen ^= Ui.Switch("Freeze", isFrozen, "Keep this frame");
        ImGui.SameLine();
        Ui.Text($"{triangles:N0} triangles", Theme.Dim);
        ImGui.PlotHistogram("##frames", ref history[0], history.Length, 0, $"{history[^1]:0.00} ms", 0, history.Max() * 1.2f, new(ImGui.GetContentRegionAvail().X, ImGui.GetFrameHeight()));
        if (!ImGui.BeginTable("zones", 3, ImGuiTableFlags.RowBg | ImGuiTableFlags.ScrollY)) return;
        ImGui.TableSetupColumn("Group, module, system or pass", ImGuiTableColumnFlags.WidthStretch);
        ImGui.TableSetupColumn("Calls", ImGuiTableColumnFlags.WidthFixed, 2.5f * Ui.Em);
        ImGui.TableSetupColumn("ms", ImGuiTableColumnFlags.WidthFixed, 8 * Ui.Em);
        ImGui.TableSetupScrollFreeze(0, 1);
        ImGui.TableHeadersRow();
        foreach (Zone zone in threads.Take(1).SelectMany(main => main.Inside.Values).Concat(threads.Skip(1))) DrawZone(zone);
        ImGui.EndTable();
    }

    private void Sample(string trace)
    {
        sampledAt = ImGui.GetTime();
        triangles = 0;
        using JsonDocument document = JsonDocument.Parse(trace);
        Dictionary<int, Stack<(Zone Zone, double End)>> open = [];
        foreach (JsonElement item in document.RootElement.GetProperty("traceEvents").EnumerateArray())
        {
            // Each view that was drawn adds its own count.
            if (item.GetProperty("ph").ValueEquals("C") && item.GetProperty("name").ValueEquals("triangles"))
                triangles += item.GetProperty("args").GetProperty("count").GetInt64();
            if (!item.TryGetProperty("tid", out JsonElement thread)) continue;
            if (item.TryGetProperty("args", out JsonElement label))
            {
                open[thread.GetInt32()] = new([(new(label.GetProperty("name").GetString()!), double.MaxValue)]);
                continue;
            }
            Stack<(Zone Zone, double End)> stack = open[thread.GetInt32()];
            double start = item.GetProperty("ts").GetDouble(), length = item.GetProperty("dur").GetDouble();
            while (stack.Peek().End <= start) stack.Pop();
            if (stack.Count == 1) stack.Peek().Zone.Milliseconds += length / 1000;
            stack.Push((stack.Peek().Zone.Enter(item.GetProperty("name").GetString()!, length / 1000), start + length));
        }
        threads = [.. open.Values.Select(stack => stack.Last().Zone)];
        Array.Copy(history, 1, history, 0, history.Length - 1);
        history[^1] = threads.Length > 0 ? (float)threads[0].Milliseconds : 0;
    }

    private void DrawZone(Zone zone)
    {
        ImGui.TableNextColumn();
        bool isOpen = ImGui.TreeNodeEx(zone.Name, zone.Inside.Count > 0 ? ImGuiTreeNodeFlags.DefaultOpen : ImGuiTreeNodeFlags.Leaf);
        Probe.Note($"zone {zone.Name}", zone.Calls);
        ImGui.TableNextColumn();
        Ui.Text(zone.Calls > 0 ? $"{zone.Calls}" : "", Theme.Dim);
        ImGui.TableNextColumn();
        Vector2 corner = ImGui.GetCursorScreenPos();
        float share = (float)Math.Min(zone.Milliseconds / Math.Max(history[^1], 1e-3), 1);
        ImGui.GetWindowDrawList().AddRectFilled(corner, corner + new Vector2(8 * Ui.Em * share, Ui.Em), (Theme.Accent with { W = 0.4f }).Packed(), 2);
        Ui.Text($" {zone.Milliseconds:0.000}");
        if (!isOpen) return;
        foreach (Zone inner in zone.Inside.Values) DrawZone(inner);
        ImGui.TreePop();
    }

    /// <summary>All the zones of one name inside one parent.</summary>
    private sealed class Zone(string name)
    {
        public string Name => name;
        public int Calls { get; private set; }
        public double Milliseconds { get; set; }
        public OrderedDictionary<string, Zone> Inside { get; } = [];

        public Zone Enter(string inner, double milliseconds)
        {
            if (!Inside.TryGetValue(inner, out Zone? zone)) Inside[inner] = zone = new(inner);
            zone.Calls++;
            zone.Milliseconds += milliseconds;
            return zone;
        }
    }
}
