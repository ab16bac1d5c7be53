namespace Game;

// Components. The scenes give them to entities.
[Component]
public partial struct Ball;

[Component]
public partial struct Coin
{
    public int Points = 1;
}

// A message.
[Message]
public readonly partial record struct Collected(int Points);

// Modules. project.json arranges them in a tree.
public sealed partial class Mover : ScriptModule
{
    [Field] private float speed = 5;
    [Inject] private readonly Actions actions = null!;

    protected override void Update(float dt)
    {
        Vec3 ball = default;
        RollAll(new Vec3(actions.Axis("across"), 0, actions.Axis("along")) * (speed * dt), ref ball);
        CollectAll(ball, dt);
    }

    [ForEach, With<Ball>]
    private static void Roll(ref Transform place, Vec3 step, ref Vec3 ball) => ball = place.Position += step;

    [ForEach]
    private void Collect(Entity entity, ref Transform place, in Coin coin, Vec3 ball, float dt)
    {
        place.Rotation = Quat.FromEuler(3 * dt, 0) * place.Rotation;
        if (Vec3.Distance(place.Position, ball) > 0.8f) return;
        Send(new Collected(coin.Points), Route.ToParent);
        Entities.Destroy(entity);
    }
}

public sealed partial class Score : ScriptModule
{
    [Field] private int points;
    [Inject] private readonly Canvas canvas = null!;

    protected override void Draw(float blend) => canvas.AddText($"Score {points}", new(20, 20), new() { Size = 32 });

    [OnMessage]
    private void OnCollected(Collected collected) => points += collected.Points;
}

// What --autoplay adds. It presses keys, as a player would.
public sealed partial class Bot : ScriptModule
{
    [Inject] private readonly InputQueue keys = null!;

    protected override void Update(float dt)
    {
        Vec3 ball = default, way = default;
        FindBallAll(ref ball);
        FindCoinAll(ball, ref way);
        keys.Hold(Key.A, way.X < -0.2f);
        keys.Hold(Key.D, way.X > 0.2f);
        keys.Hold(Key.W, way.Z < -0.2f);
        keys.Hold(Key.S, way.Z > 0.2f);
    }

    [ForEach, With<Ball>]
    private static void FindBall(in Transform place, ref Vec3 ball) => ball = place.Position;

    [ForEach, With<Coin>]
    private static void FindCoin(in Transform place, Vec3 ball, ref Vec3 way) => way = place.Position - ball;
}
