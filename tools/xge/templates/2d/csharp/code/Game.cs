namespace Game;

// Components. An object of assets/level.tmx becomes the prefab in scenes/ that its class names, which has these.
[Component]
public partial struct Hero;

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
    [Field] private float speed = 120;
    [Field] private float jumpSpeed = 330;
    [Inject] private readonly Actions actions = null!;
    [Inject] private readonly Physics2D physics = null!;
    [Inject] private readonly World world = null!;

    protected override void Update(float dt)
    {
        SteerAll();
        foreach (Contact2D contact in physics.Contacts())
        {
            if (contact.Kind != ContactKind.Began) continue;
            Collect(contact.A, contact.B);
            Collect(contact.B, contact.A);
        }
        FindMapAll();
    }

    [ForEach, With<Hero>]
    private void Steer(Entity hero, ref Character2D body, ref SpriteRenderer sprite)
    {
        body.Move.X = actions.Axis("across") * speed;
        if (body.Grounded && actions.WasPressed("jump")) body.Jump = jumpSpeed;
        if (body.Move.X != 0) sprite.FlipX = body.Move.X < 0;
        world.PlaySprite(hero, !body.Grounded ? "jump" : body.Move.X != 0 ? "run" : "idle");
    }

    private void Collect(Entity hero, Entity other)
    {
        if (!Entities.Has<Hero>(hero) || !Entities.Has<Coin>(other)) return;
        Send(new Collected(Entities.Read<Coin>(other).Points), Route.ToParent);
        Entities.Destroy(other);
    }

    // The camera shows nothing outside the map.
    [ForEach]
    private void FindMap(in TileMap map) => LimitAll(map.Min, map.Max);

    [ForEach]
    private static void Limit(ref Camera2D camera, Vec2 min, Vec2 max) =>
        (camera.LimitMin, camera.LimitMax) = (min, max);
}

public sealed partial class Score : ScriptModule
{
    [Field] private int points;
    [Inject] private readonly Canvas canvas = null!;
    [Inject] private readonly Cameras2D cameras = null!;

    protected override void Draw(float blend)
    {
        canvas.SetView(cameras.HudView());
        canvas.AddText($"Score {points}", new(20, 4), new() { Size = 10 });
    }

    [OnMessage]
    private void OnCollected(Collected collected) => points += collected.Points;
}

// What --autoplay adds. It presses keys, as a player would: it runs right, and jumps at each step.
public sealed partial class Bot : ScriptModule
{
    [Inject] private readonly InputQueue keys = null!;
    [Inject] private readonly Tiles tiles = null!;

    protected override void Update(float dt) => PlayAll(tiles.Layer("Ground"));

    [ForEach, With<Hero>]
    private void Play(in Transform place, in Character2D body, Entity ground)
    {
        TileCell ahead = tiles.CellAt(ground, new(place.Position.X + 12, place.Position.Y + 24));
        keys.Hold(Key.D, true);
        keys.Hold(Key.Space, body.Grounded && tiles.Describe(ground, ahead.X, ahead.Y).Solid);
    }
}
