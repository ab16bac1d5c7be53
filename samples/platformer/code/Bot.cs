namespace Platformer;

/// <summary>Plays for --autoplay, through the same actions as a person.</summary>
public sealed partial class Bot : ScriptModule
{
    private const float Reach = 4.2f; // the widest gap that it will try

    [Field]
    private int reached;

    [Field]
    private bool wasJumping;

    [Inject]
    private readonly Engine engine = null!;

    [Inject]
    private readonly Physics physics = null!;

    protected override void Update(float dt) => PlayAll();

    [ForEach]
    private void Play(Entity self, in Hero hero, in Character body, in Transform place)
    {
        if (Entities.TryRead(body.Ground, out Foothold ground) && body.Grounded)
            reached = ground.Order;
        Vec3 here = place.Position;
        var (target, radius) = FootholdAt(reached + 1) ?? (FootholdAt(reached)?.Middle + Vec3.Forward * 2 ?? here, 100);
        Vec3 way = Level(target - here);
        float gap = way.Length - radius,
            climb = target.Y - here.Y;

        bool jump;
        if (body.Grounded)
        {
            bool canMakeIt = gap < Reach && climb < 1.6f;
            bool atEdge = physics
                .CastRay(here + way.Normalized * 0.9f + Vec3.Up, Vec3.Up * -2, new() { Ignore = self })
                .Entity.IsNull;
            jump = atEdge && canMakeIt;
            if (atEdge && !canMakeIt)
                way = default;
            NoteSlimeAll(here, ref jump);
        }
        else
        {
            jump = hero.CanJumpInAir && body.Velocity.Y < -2 && climb > -0.6f && (gap > -0.6f || climb > 0);
            if (hero.CanJumpInAir && body.Velocity.Y < -2)
                NoteSlimeAll(here, ref jump); // rather than land beside one
            way -= Level(body.Velocity) * 0.15f;
        }

        engine.HoldAction("left", way.X < -Slack(way));
        engine.HoldAction("right", way.X > Slack(way));
        engine.HoldAction("forward", way.Z < -Slack(way));
        engine.HoldAction("back", way.Z > Slack(way));
        engine.HoldAction("jump", wasJumping = jump && !wasJumping);
    }

    private static Vec3 Level(Vec3 way) => way with { Y = 0 };

    private static float Slack(Vec3 way) => Maths.Max(0.25f, way.Length * 0.38f);

    [ForEach, With<Slime>]
    private static void NoteSlime(in Transform slime, Vec3 here, ref bool isNear) =>
        isNear |= Vec3.Distance(slime.Position, here) < 2.4f;

    private (Vec3 Middle, float Radius)? FootholdAt(int order)
    {
        foreach (Block block in Entities.Blocks(Term.Read<Foothold>(), Term.Read<Transform>()))
        {
            ReadOnlySpan<Foothold> footholds = block.Read<Foothold>();
            ReadOnlySpan<Transform> places = block.Read<Transform>();
            for (int row = 0; row < block.Count; row++)
                if (footholds[row].Order == order)
                    return (places[row].Position, Maths.Max(1.2f, places[row].Scale.X / 2));
        }
        return null;
    }
}
