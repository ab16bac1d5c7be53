namespace Checks;

[Message]
public readonly partial record struct Rung(int Times, string Why);

[Message]
public readonly partial record struct Answered;

public sealed partial class Timing : Check
{
    [Inject]
    private readonly Timers timers = null!;

    [Field]
    private float level = 1;

    [Field]
    private int calls;

    [Field]
    private string caption = "";

    [Field]
    private Easing mood;

    [Field]
    private TimerId repeating;

    private string heard = "";

    protected override async Task Run()
    {
        const float Tick = 1f / 60;
        Entity door = Entities.Create(new Transform());
        Fails<EngineException>(() => After(1, () => calls++), "cannot hold a lambda");
        Fails<EngineException>(() => Tween("levle", 1, 1), "did you mean \"level\"");
        Fails<EngineException>(() => Tween(FieldOf<Transform>(door, "position"), 1, 1), "cannot tween xg::Transform");

        repeating = Every(Tick, Count);
        After(2 * Tick, new Rung(3, "é\""), new() { Name = "bell" });
        Tween("level", 5, 4 * Tick);
        NewSequence()
            .Together(
                NewSequence().Tween(FieldOf<Transform>(door, "position"), new Vec3(0, 8, 0), 2 * Tick),
                NewSequence().Wait(Tick).Set("caption", "ö\n").Repeat(2)
            )
            .WaitFor<Answered>()
            .Set("mood", Easing.OutBack)
            .Start();
        calls = 10; // starting a tween of a field must not have lent the engine an older copy of this one
        That(timers.TimeLeft(timers.Find(Id, "bell")) == 2 * Tick);

        await NextTick();
        That(calls == 11 && level == 2 && caption == "ö\n" && Entities.Read<Transform>(door).Position.Y == 4);
        await NextTick();
        That(calls == 12 && heard == "3 é\"" && timers.Cancel(repeating) && !timers.IsRunning(repeating));
        await NextTick();
        That(mood == Easing.Linear && Send(new Answered(), Route.Direct(Id)));
        await NextTick();
        That(calls == 12 && level == 5 && mood == Easing.OutBack);
        Entities.Destroy(door);
    }

    [Method]
    private void Count() => calls++;

    [OnMessage]
    private void OnRung(Rung rung) => heard += $"{rung.Times} {rung.Why}";
}
