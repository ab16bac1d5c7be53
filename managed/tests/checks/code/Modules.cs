namespace Checks;

public enum Mood : sbyte
{
    Calm = -1,
    Cross = 4,
}

[Reflected]
public partial struct Wave
{
    public string Name = "unnamed";
    public int[] Sizes = [7];
}

public abstract partial class SettingsBase : Check
{
    [Field]
    private int inherited = 1;

    protected int Inherited => inherited;
}

public sealed partial class Settings : SettingsBase
{
    [Field]
    private readonly List<Wave> waves = [];

    [Field]
    private Mood mood = Mood.Calm;

    [Field]
    private float untouched = 2.5f;

    [Field]
    public string Title { get; init; } = "";

    protected override Task Run()
    {
        That(Inherited == 5 && Title == "Ünï \"code\"" && mood == Mood.Cross && untouched == 2.5f);
        That(waves is [{ Name: "a", Sizes: [1, 2] }, { Name: "unnamed", Sizes: [7] }]);
        return Task.CompletedTask;
    }
}

[Message]
public readonly partial record struct Ping(int Value);

[Message]
public readonly partial record struct Letter(string Text, List<string> Copies);

[Message]
public readonly partial struct Knock;

public sealed partial class Listener : ScriptModule
{
    public List<string> Heard { get; } = [];

    public void Bubble(int value) => Send(new Ping(value), Route.ToParent);

    [OnMessage]
    private void OnPing(in Ping ping) => Heard.Add($"{ping.Value}");

    [OnMessage]
    private void OnLetter(Letter letter) => Heard.Add($"{letter.Text.Length}{string.Concat(letter.Copies)}");

    [OnMessage]
    private void OnKnock(Knock knock, Delivery delivery) => Heard.Add(delivery.Sender == ParentId ? "parent" : "other");
}

public sealed partial class Messages : Check
{
    private int bubbled;
    private string called = "";

    protected override async Task Run()
    {
        Listener first = new(),
            second = new();
        ScriptId firstId = AddChild(first, "first"),
            secondId = AddChild(second, "second");
        That(
            Find("second") == secondId
                && GetModule<Listener>(firstId) == first
                && ChildrenOf(Id).SequenceEqual([firstId, secondId])
        );
        Send(new Ping(1), Route.ToChildren);
        Send(new Ping(2), Route.ToSpecificNode("/messages/second"));
        Send(new Ping(3), Route.Filtered(id => id == firstId));
        Send(new Letter(new string('é', 500), ["x", "", "y"]), Route.Direct(firstId));
        Send(new Knock(), Route.SiblingsOf(firstId));
        second.Bubble(40);
        That(ShoutRpc(default, "hello"));
        Fails<DivideByZeroException>(
            () => Send(new Knock(), Route.Filtered(_ => throw new DivideByZeroException("mine"))),
            "mine"
        );
        await NextTick();
        That(
            first.Heard is ["1", "3", "500xy"]
                && second.Heard is ["1", "2", "parent"]
                && bubbled == 40
                && called == "hello"
        );

        Remove(firstId);
        await NextTick();
        That(GetModule<Listener>(firstId) == null);
        Fails<InvalidOperationException>(() => first.Bubble(1), "is not in the tree");
        Fails<EngineException>(() => AddChild("Checks::Listner"), "did you mean");
    }

    [OnMessage]
    private void OnPing(Ping ping, Delivery delivery)
    {
        bubbled += ping.Value;
        delivery.Consume();
    }

    [Rpc(FieldFlags.ToAll)]
    private void Shout(Entity subject, string words, uint caller) => called = words;
}

public abstract partial class Greeter : ScopedSystem
{
    [Method]
    public abstract string Greet(string name);
}

public sealed partial class PoliteGreeter : Greeter, IDisposable
{
    public bool IsDisposed { get; private set; }

    public override string Greet(string name) => $"Good day, {name}";

    public void Dispose() => IsDisposed = true;
}

public sealed partial class Lobby : ScriptModule
{
    [Inject]
    private readonly Greeter? outer = null;

    public PoliteGreeter Greeter { get; } = new();
    public string Greeting { get; private set; } = "";

    protected override void Init()
    {
        RegisterSystem<Greeter>(Greeter);
        Greeting = outer == null ? Require<Greeter>().Greet("you") : "";
    }
}

public sealed class Systems : Check
{
    protected override async Task Run()
    {
        var lobby = new Lobby();
        ScriptId id = AddChild(lobby);
        That(lobby.Greeting == "Good day, you" && GetSystem<Greeter>() == null);
        Fails<EngineException>(() => Require<Greeter>(), "no Checks::Greeter is in the scope");
        Remove(id);
        await NextTick();
        That(lobby.Greeter.IsDisposed);
    }
}

public sealed class EngineCalls : Check
{
    protected override async Task Run()
    {
        Entity floor = Entities.Create(new Transform(), new Collider { Size = new(10, 1, 10) });
        Entity ledge = Entities.Create(new Transform(), new Collider2D { Size = new(64, 16) });
        Require<InputQueue>().Tap(Key.Space);
        await NextTick();
        That(Require<Input>().WasPressed(Key.Space));
        PhysicsHit2D landing = Require<Physics2D>().CastRay(new(0, 40), new(0, -100));
        That(landing.Entity == ledge && Maths.Abs(landing.Distance - 32) < 0.01f);
        Physics physics = Require<Physics>();
        PhysicsHit hit = physics.CastRay(Vec3.Up * 5, Vec3.Up * -10);
        That(hit.Entity == floor && Maths.Abs(hit.Distance - 4.5f) < 0.01f);
        That(physics.CastRay(Vec3.Up * 5, Vec3.Up * -10, new() { Ignore = floor }).Entity.IsNull);
        That(physics.Overlap(new Collider(), new Transform()) is [var only] && only == floor);
        Navigation navigation = Require<Navigation>();
        NavPath path = navigation.FindPath(Vec3.Up, Vec3.Right * 30);
        That(path.Status == NavPathStatus.Partial && path.Points[^1].X > 4);
        Entity agent = Entities.Create(new Transform(), new NavAgent());
        navigation.MoveTo(agent, Vec3.Right);
        That(Entities.Read<NavAgent>(agent).Status == NavStatus.Moving);
        Entities.Destroy(agent);
        Entity crate = Entities.Create(new Transform(), new Collider(), new RigidBody { Mass = 2, LockX = true });
        Require<World>().Teleport(crate, Vec3.Up * 9);
        physics.AddImpulse(crate, new(4, 6, 0));
        That(Entities.Get<RigidBody>(crate).Velocity == Vec3.Up * 3);
        That(Entities.Get<Transform>(crate).Position == Vec3.Up * 9);
        Entities.Destroy(crate);
        That(Require<Engine>().SavePath("slöt").Contains("slöt"));
        Fails<EngineException>(() => Require<Scenes>().Spawn("absent.scene.json"), "absent.scene.json");

        ActorID actor = Require<ActorRegistry>().Create();
        Require<TransformGraph>().Add(actor, new Transform { Position = Vec3.Right });
        That(Entities.Read<Transform>(Require<EcsGraph>().EntityOf(actor)).Position == Vec3.Right);
        Require<DebugDraw>().Line(default, Vec3.Up);
        That(Entities.Resource<TimeScale>().Value == 1);
        AnimationEvents events = default;
        Entities.ReadResource(ref events);
        That(events.Events is []);
        World world = Require<World>();
        Entity figure = Entities.Create(new GraphAnimator(), new LookIk(), new PlacedModel());
        That(Entities.Read<LookIk>(figure).BoneCount == 1);
        Fails<EngineException>(() => world.SetAnimationNumber(figure, "speed", 1), "no GraphAnimator with a graph");
        Fails<EngineException>(() => world.FindBone(floor, "head"), "not the root");

        PlayerSettings settings = Require<PlayerSettings>();
        settings.SetResolution(800, 600);
        settings.SetWindowMode(WindowModeChoice.Borderless);
        That(settings.Resolution().Width == 800 && settings.WindowMode() == WindowModeChoice.Borderless);
        That(Require<Displays>().List() is [] && Require<InputDevices>().KeyLabel(Key.NonUsBackslash) == "<");
    }
}

public sealed class Sleeper : ScriptModule
{
    public TaskCompletionSource Alarm { get; } = new();
    public CancellationToken Token { get; private set; }
    public int Wakings { get; private set; }

    protected override void Init()
    {
        Token = Stopping;
        Wait(Alarm.Task);
        Wait(Task.Delay(Timeout.Infinite, Stopping));
        Count();
    }

    private async void Wait(Task task)
    {
        await task.ConfigureAwait(
            ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing
        );
        Wakings++;
    }

    private async void Count()
    {
        await Delay(0.05f);
        Wakings++;
    }
}

public sealed class Tasks : Check
{
    protected override async Task Run()
    {
        Sleeper kept = new(),
            removed = new();
        AddChild(kept);
        Remove(AddChild(removed));
        await NextTick();
        kept.Alarm.SetResult();
        removed.Alarm.SetResult();
        That(kept.Wakings == 0);
        await Delay(0.1f);
        That(
            kept.Wakings == 2
                && !kept.Token.IsCancellationRequested
                && removed.Wakings == 0
                && removed.Token.IsCancellationRequested
        );
    }
}

[DispatchGroup("Late", After = "Animation"), ThreadDomain(ThreadDomain.Dedicated)]
public sealed class Loner : ScriptModule
{
    public int UpdatedOn { get; private set; }
    public int DeferredOn { get; private set; }

    protected override void Update(float dt)
    {
        UpdatedOn = Environment.CurrentManagedThreadId;
        Defer(() => DeferredOn = Environment.CurrentManagedThreadId);
    }
}

public sealed class Domains : Check
{
    protected override async Task Run()
    {
        var loner = new Loner();
        AddChild(loner);
        await NextTick();
        That(
            loner.UpdatedOn != 0
                && loner.UpdatedOn != Environment.CurrentManagedThreadId
                && loner.DeferredOn == Environment.CurrentManagedThreadId
        );
    }
}
