// Start here. project.json builds the tree: this module holds the rules, and its children play them out.
namespace Platformer;

public enum Phase : byte
{
    Starting,
    Title,
    Playing,
    Cleared,
    Won,
    Lost,
}

/// <summary>The player's progress so far. Every module below Game can inject it.</summary>
public sealed partial class Progress : ScopedSystem
{
    [Field]
    public Phase Phase { get; set; }

    [Field]
    public int Level { get; set; }

    [Field]
    public int Gems { get; set; }

    [Field]
    public int Lives { get; set; }
}

public sealed partial class Game : ScriptModule
{
    [Field]
    private List<string> levels = [];

    [Field(Min = 1, Max = 99)]
    private int startingLives = 3;

    [Field]
    private float phaseSeconds;

    [Inject]
    private readonly Engine engine = null!;

    [Inject]
    private readonly Actions actions = null!;
    private Progress progress = null!;
    private Stage stage = null!;

    private bool IsUnattended => engine.IsHeadless() || engine.IsAutoplay();

    protected override void Init()
    {
        progress = RegisterSystem(new Progress());
        stage = RegisterSystem(new Stage(Require<World>(), Require<Scenes>(), Require<Audio>()));
    }

    protected override void Update(float dt)
    {
        phaseSeconds += dt;
        switch (progress.Phase)
        {
            case Phase.Starting:
                stage.MakeClouds(ref Random);
                Restart();
                break;
            case Phase.Title when actions.WasPressed("jump"):
                Enter(Phase.Playing);
                break;
            case Phase.Cleared when phaseSeconds > 2:
                stage.Build(levels[++progress.Level]);
                Enter(Phase.Playing);
                break;
            case Phase.Won or Phase.Lost when phaseSeconds > 4:
                Restart();
                break;
        }
    }

    [OnMessage]
    private void OnCollected(Collected message)
    {
        progress.Gems += message.Pickup.Gems;
        progress.Lives += message.Pickup.Lives;
    }

    [OnMessage]
    private void OnHurt(Hurt message)
    {
        if (progress.Phase != Phase.Playing)
            return;
        if (--progress.Lives > 0)
            Send(new Respawn(), Route.ToChildren);
        else
            Finish(Phase.Lost, "fall", "sounds/lost.wav", "you lost");
    }

    [OnMessage]
    private void OnGoalReached(GoalReached message)
    {
        if (progress.Phase != Phase.Playing)
            return;
        if (progress.Level + 1 < levels.Count)
            Finish(Phase.Cleared, "cheer", "sounds/wave.wav", "level cleared");
        else
            Finish(Phase.Won, "cheer", "sounds/won.wav", "you won");
    }

    private void Restart()
    {
        (progress.Level, progress.Gems, progress.Lives) = (0, 0, startingLives);
        stage.Build(levels[0]);
        Enter(IsUnattended ? Phase.Playing : Phase.Title);
    }

    private void Finish(Phase phase, string clip, string sound, string news)
    {
        Enter(phase);
        stage.Animate(stage.Knight.Figure, clip, loop: phase != Phase.Lost);
        stage.Play(sound);
        Log.Info(news);
    }

    private void Enter(Phase phase)
    {
        progress.Phase = phase;
        phaseSeconds = 0;
        Entities.Resource<ScreenRules>() = new()
        {
            CanSave = phase == Phase.Playing,
            Summary = Pools.Intern("Level {}"),
            Value = Pools.Intern(progress.Level + 1),
        };
    }
}
