namespace Xge.Editor;

/// <summary>While a game runs, its past and its messages. Otherwise, the clips of the selected entity.</summary>
internal sealed class TimelinePanel() : Panel("Timeline")
{
    private readonly Cached<ClipView[]> clips = new();
    private readonly Cached<FileView[]> recordings = new();
    private string clipName = "";
    private string? previewed;
    private bool isRunning, wasDrawn;

    /// <summary>Where a new key goes.</summary>
    public static float ClipTime { get; private set; }

    public override void Draw()
    {
        wasDrawn = true;
        if (Commands.IsEditing) DrawClips();
        else DrawGame(Kernel.Ask<TimelineView>("Session.GetTimeline"));
    }

    /// <summary>
    /// Ends a clip's preview once this panel no longer shows it, so that the pose is not taken for an edit.
    /// </summary>
    public void EndFrame()
    {
        if (previewed != null && (!wasDrawn || previewed != Kernel.State.Primary || !Commands.IsEditing)) EndPreview();
        wasDrawn = false;
    }

    private void DrawGame(TimelineView time)
    {
        void Seek(double tick) => Kernel.Do("Session.Seek", Math.Clamp((long)Math.Round(tick), time.First, time.Last));
        if (Ui.Switch("Start", false)) Seek(time.First);
        if (Ui.Switch("-1", false, "One tick back")) Seek(time.Now - 1);
        if (Ui.Switch("+1", false, "One tick forward")) Seek(time.Now + 1);
        if (Ui.Switch("End", false)) Seek(time.Last);
        if (Ui.Switch(Kernel.State.Mode == Mode.Paused ? "Resume here" : "Pause here", false)) Commands.Pause.Run();
        if (Ui.Switch("Save...", false, "Write all this as a recording"))
            Dialogs.AskForText("Save a recording", "The new file:", "recordings/play.xrec", path => Kernel.Do("Session.SaveRecording", path));
        Ui.Text($"Tick {time.Now} of {time.Last}", Theme.Dim);
        Probe.Note("tick", time.Now);
        Probe.Note("last tick", time.Last);

        Ruler ruler = new(time.First / time.TickRate, Math.Max(time.Last, time.First + 1) / time.TickRate, ImGui.GetContentRegionAvail().X, 3.6f * Ui.Em);
        if (ruler.Draw() is { } seconds && ((long)Math.Round(seconds * time.TickRate) != time.Now || Kernel.State.Mode == Mode.Playing)) Seek(seconds * time.TickRate);
        float PlaceOf(TimelineMark mark) => ruler.X(mark.Tick / time.TickRate);
        if (time.Marks.Where(mark => Math.Abs(PlaceOf(mark) - ImGui.GetMousePos().X) < 4).MinBy(mark => Math.Abs(PlaceOf(mark) - ImGui.GetMousePos().X)) is { } near)
            Ui.Tip($"Tick {near.Tick}: {near.Messages}");
        foreach (TimelineMark mark in time.Marks) Ruler.Diamond(new(PlaceOf(mark), ruler.Corner.Y + 2.4f * Ui.Em), Theme.Warning);
        ruler.DrawHead(time.Now / time.TickRate, ruler.Corner.Y + 3.6f * Ui.Em);

        if (time.Marks.Length == 0) Ui.Text("Messages are marked here as the game sends them.", Theme.Dim);
        foreach (TimelineMark mark in time.Marks.Where(mark => mark.Tick <= time.Now).TakeLast(4).Reverse())
            if (ImGui.Selectable($"Tick {mark.Tick}:  {mark.Messages}")) Seek(mark.Tick);
    }

    private void DrawClips()
    {
        ClipView[] all = clips.Get(Kernel.State.Revision, () => Kernel.Ask<ClipView[]>("Clips.Describe"));
        ClipView clip = Array.Find(all, other => other.Name == clipName) ?? all[0];
        DrawClipTools(all, clip);
        float labels = clip.Tracks.Length > 0 ? 10 * Ui.Em : 0;
        ImGui.SetCursorPosX(ImGui.GetCursorPosX() + labels);
        Ruler ruler = new(0, Math.Max(clip.Length + (clip.Name == "" ? 2 : 0), clip.Name == "" ? 4 : 0.01f), ImGui.GetContentRegionAvail().X, 2 * Ui.Em);
        if (ruler.Draw() is { } seconds) Preview(clip, MathF.Round(seconds * 20) / 20);
        if (isRunning) Preview(clip, clip.Length > 0 ? (ClipTime + ImGui.GetIO().DeltaTime) % clip.Length : 0);

        foreach (TrackView track in clip.Tracks) DrawTrack(clip, track, ruler);
        ruler.DrawHead(ClipTime, ImGui.GetCursorScreenPos().Y);
        if (clip is { Name: "", Tracks: [] })
            Ui.Text("To animate a field, drag to a time, set the field, then right-click its name and add a key. While the game plays, this panel scrubs through it.", Theme.Dim, wrap: true);
    }

    private void DrawClipTools(ClipView[] all, ClipView clip)
    {
        static string Label(ClipView shown) => shown.Name == "" ? "Keyed fields" : shown.Name;
        ImGui.SetNextItemWidth(8 * Ui.Em);
        if (ImGui.BeginCombo("##clip", Label(clip)))
        {
            foreach (ClipView other in all.Where(other => ImGui.Selectable(Label(other), other == clip)))
            {
                EndPreview();
                clipName = other.Name;
            }
            ImGui.EndCombo();
        }
        ImGui.SameLine();
        isRunning ^= Ui.Switch("Run", isRunning, "Preview the clip in a loop");
        if (previewed != null && Ui.Switch("End preview", true, "Show the scene as it is saved")) EndPreview();
        Ui.Text($"{ClipTime:0.00} s", Theme.Dim);
        ImGui.SameLine();
        ImGui.SetNextItemWidth(-1);
        string? file = Picker.Draw("##recording", "Open a recording", search => recordings.Get(Workbench.Files.Revision, () => Kernel.Ask<FileView[]>("Files.List", "", ".xrec"))
            .Select(found => found.Path).Where(path => path.Contains(search, StringComparison.OrdinalIgnoreCase))
            .Concat(File.Exists(search) ? [Path.GetFullPath(search)] : []).Select(path => (path, path)));
        if (file != null) Kernel.Do("Session.OpenRecording", file);
    }

    private void DrawTrack(ClipView clip, TrackView track, Ruler ruler)
    {
        ImGui.PushID($"{track.Component}.{track.Field}");
        if (ImGui.SmallButton("+")) Kernel.Do("Clips.AddKey", track.Component, track.Field, ClipTime);
        Ui.Tip("Key the field's present value here");
        ImGui.SameLine();
        Ui.Text($"{Ui.Brief(track.Component)}.{track.Field}");
        float middle = (ImGui.GetItemRectMin().Y + ImGui.GetItemRectMax().Y) / 2;
        foreach (float time in track.Times)
        {
            Vector2 place = new(ruler.X(time), middle);
            bool isHovered = ImGui.IsWindowHovered() && Vector2.Distance(ImGui.GetMousePos(), place) < Ui.Em / 2;
            Ruler.Diamond(place, isHovered ? Theme.Text : Theme.Warning);
            if (isHovered) ImGui.SetTooltip($"{time:0.00} s. Right-click removes it.");
            if (isHovered && ImGui.IsMouseClicked(ImGuiMouseButton.Left)) Preview(clip, time);
            if (isHovered && ImGui.IsMouseClicked(ImGuiMouseButton.Right)) Kernel.Do("Clips.RemoveKey", track.Component, track.Field, time);
        }
        ImGui.PopID();
    }

    private void Preview(ClipView clip, float time)
    {
        (ClipTime, previewed) = (time, Kernel.State.Primary);
        isRunning &= Kernel.Do("Clips.Preview", clip.Name, time);
        if (isRunning) Kernel.Do("Shell.KeepAwake");
    }

    private void EndPreview()
    {
        (previewed, isRunning) = (null, false);
        Kernel.Do("Clips.EndPreview");
    }
}

/// <summary>A strip of seconds at ImGui's cursor, which can be dragged along.</summary>
internal readonly struct Ruler(float from, float to, float width, float height)
{
    private static readonly float[] Steps = [0.05f, 0.1f, 0.25f, 0.5f, 1, 2, 5, 10, 30, 60, 300, 3600];

    public Vector2 Corner { get; } = ImGui.GetCursorScreenPos();

    private static float Margin => Ui.Em / 2;

    public static void Diamond(Vector2 centre, Vector4 color) => ImGui.GetWindowDrawList().AddNgonFilled(centre, Ui.Em / 3, color.Packed(), 4);

    public float X(float seconds) => Corner.X + Margin + (seconds - from) / (to - from) * (width - 2 * Margin);

    /// <summary>Returns the time under the pointer while it is held.</summary>
    public float? Draw()
    {
        ImGui.InvisibleButton("ruler", new(Math.Max(width, 1), height));
        Probe.Mark("ruler");
        ImDrawListPtr canvas = ImGui.GetWindowDrawList();
        canvas.AddRectFilled(Corner, Corner + new Vector2(width, height), Theme.Well.Packed(), 3);
        float least = (to - from) * 4 * Ui.Em / width, step = Steps.FirstOrDefault(other => other >= least, least);
        for (float count = MathF.Ceiling(from / step); count * step <= to && width > 2 * Margin; count++)
        {
            float x = X(count * step);
            canvas.AddLine(new(x, Corner.Y), new(x, Corner.Y + height), Theme.Raised.Packed());
            if (x + 2.5f * Ui.Em < Corner.X + width) canvas.AddText(new(x + 4, Corner.Y + 2), Theme.Dim.Packed(), $"{count * step:0.##} s");
        }
        return ImGui.IsItemActive() ? float.Lerp(from, to, Math.Clamp((ImGui.GetMousePos().X - Corner.X - Margin) / (width - 2 * Margin), 0, 1)) : null;
    }

    public void DrawHead(float seconds, float bottom) =>
        ImGui.GetWindowDrawList().AddLine(new(X(seconds), Corner.Y), new(X(seconds), bottom), Theme.Accent.Packed(), 2 * Theme.Scale);
}
