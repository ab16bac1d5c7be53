namespace Platformer;

/// <summary>Follows the knight from behind and above, but does not follow a fall off the level.</summary>
[DispatchGroup("RenderPrep")]
public sealed partial class CameraRig : ScriptModule
{
    [Field]
    private Vec3 offset = new(0, 5.5f, 9);

    [Inject]
    private readonly Stage stage = null!;

    protected override void Update(float dt)
    {
        Knight knight = stage.Knight;
        Vec3 target = knight.Transform.Position;
        target.Y = Maths.Max(target.Y, knight.Hero.Checkpoint.Y - 2);
        FollowAll(target, dt);
    }

    [ForEach, With<Camera>]
    private void Follow(ref Transform place, Vec3 target, float dt)
    {
        Vec3 wanted = target + offset;
        place.Position =
            Vec3.Distance(place.Position, wanted) > 15 ? wanted : Vec3.Lerp(place.Position, wanted, 5 * dt);
        place.Rotation = Quat.LookAlong(Vec3.Up * 2 - offset);
    }
}
