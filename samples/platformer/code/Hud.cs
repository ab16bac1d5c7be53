namespace Platformer;

[DispatchGroup("RenderPrep")]
public sealed partial class Hud : ScriptModule
{
    [Inject]
    private readonly Progress progress = null!;

    private (string Heading, string Hint) Notice =>
        progress.Phase switch
        {
            Phase.Title => ("Skyhop", "WASD runs. Space jumps, and jumps again. Press Space to start."),
            Phase.Cleared => ("Beacon lit!", "On to the next islands"),
            Phase.Won => ("You won!", "Every beacon is burning"),
            Phase.Lost => ("Out of lives", "Beacons are checkpoints, and slimes can be jumped on"),
            _ => ("", ""),
        };

    protected override void Update(float dt)
    {
        FillAll();
        ShowAll();
    }

    [ForEach]
    private void Fill(ref UiLabel label, in Readout readout)
    {
        if (readout.Shows == Reading.Heading)
            label.Text = Pools.Intern(Notice.Heading);
        else if (readout.Shows == Reading.Hint)
            label.Text = Pools.Intern(Notice.Hint);
        else
            label.Value = Pools.Intern(Number(readout.Shows));
    }

    [ForEach, With<Banner>]
    private void Show(ref UiElement element) => element.Visible = Notice.Heading != "";

    private int Number(Reading reading) =>
        reading switch
        {
            Reading.Gems => progress.Gems,
            Reading.Lives => progress.Lives,
            _ => progress.Level + 1,
        };
}
