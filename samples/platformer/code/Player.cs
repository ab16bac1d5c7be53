namespace Platformer;

/// <summary>Running and jumping. Run the game with --watch, and change anything here.</summary>
public sealed partial class Player : ScriptModule
{
    private const float Forgiveness = 0.12f; // how early or late a jump may be pressed

    [Field]
    private float speed = 7;

    [Field]
    private float jumpSpeed = 9.5f;

    [Inject]
    private readonly Actions actions = null!;

    [Inject]
    private readonly Progress progress = null!;

    [Inject]
    private readonly Stage stage = null!;

    protected override void Update(float dt)
    {
        Knight knight = stage.Knight;
        if (progress.Phase != Phase.Playing)
        {
            knight.Character.Move = default;
            return;
        }
        Run(knight, dt);
        Jump(knight, dt);
        if (knight.Transform.Position.Y < knight.Hero.Checkpoint.Y - 10)
            Send(new Hurt(), Route.ToParent);
    }

    [OnMessage]
    private void OnBounce(Bounce bounce) => Launch(stage.Knight, bounce.Speed, canJumpAgain: true);

    [OnMessage]
    private void OnRespawn(Respawn message)
    {
        Knight knight = stage.Knight;
        knight.Transform.Position = knight.Hero.Checkpoint + Vec3.Up;
        knight.Character.Move = knight.Character.Velocity = default;
        stage.Play("sounds/hurt.wav");
    }

    private void Run(Knight knight, float dt)
    {
        Vec2 stick = actions.Stick("across", "along");
        var wish = new Vec3(stick.X, 0, stick.Y);
        ref Character body = ref knight.Character;
        body.Move = Vec3.Lerp(body.Move, wish * speed, (body.Grounded ? 16 : 9) * dt);

        bool isRunning = wish != default;
        if (isRunning)
            knight.Transform.Rotation = Quat.Slerp(knight.Transform.Rotation, Quat.LookAlong(wish), 16 * dt);
        if (isRunning != knight.Hero.IsRunning)
            stage.Animate(knight.Figure, isRunning ? "run" : "idle");
        knight.Hero.IsRunning = isRunning;
    }

    private void Jump(Knight knight, float dt)
    {
        ref Hero hero = ref knight.Hero;
        Character body = knight.Character;
        bool pressed = actions.WasPressed("jump");
        hero.JumpWanted = pressed ? Forgiveness : hero.JumpWanted - dt;
        hero.LedgeGrace = body.Grounded ? Forgiveness : hero.LedgeGrace - dt;
        hero.CanJumpInAir |= body.Grounded;

        if (body.Grounded && Entities.TryRead(body.Ground, out Spring spring))
            Launch(knight, spring.Speed, canJumpAgain: true);
        else if (hero.JumpWanted > 0 && hero.LedgeGrace > 0)
            Launch(knight, jumpSpeed, canJumpAgain: true);
        else if (pressed && hero.CanJumpInAir)
            Launch(knight, jumpSpeed, canJumpAgain: false);
    }

    private void Launch(Knight knight, float upward, bool canJumpAgain)
    {
        knight.Character.Jump = upward;
        knight.Hero = knight.Hero with { JumpWanted = 0, LedgeGrace = 0, CanJumpInAir = canJumpAgain };
        stage.Play("sounds/dash.wav", pitch: canJumpAgain ? 12 / upward : 1.6f);
        stage.Burst(knight.Transform.Position, new(1, 1, 1, 0.7f));
    }
}
