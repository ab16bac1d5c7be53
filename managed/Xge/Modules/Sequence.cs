using System.Globalization;
using System.Text.Json;

namespace Xge;

public partial struct FieldRef
{
    /// <summary>A field of the module that owns the sequence, by the engine's name for it.</summary>
    public static implicit operator FieldRef(string path) => new() { Path = path };
}

/// <summary>
/// Steps that play one after another. Once it is started it is state, which saves, rewinds and reloads keep. A module's
/// NewSequence gives an empty one.
/// </summary>
public sealed class Sequence
{
    /// <summary>As a number of loops.</summary>
    public const int Forever = -1;

    private readonly ScriptModule owner;
    private readonly List<SequenceStep> steps = [];

    internal Sequence(ScriptModule owner) => this.owner = owner;

    public Sequence Wait(float seconds) => Add(new() { Kind = StepKind.Wait, Seconds = seconds });

    /// <summary>Until a message of this type is sent along a route that includes the owner.</summary>
    public Sequence WaitFor<T>()
        where T : struct, IReflected => Add(new() { Kind = StepKind.WaitFor, Name = owner.NameOfType<T>() });

    /// <summary>To the owner, or to the module at a path from it.</summary>
    public Sequence Send<T>(T message, string path = "")
        where T : struct, IReflected => AddSend(StepKind.Send, message, path);

    public Sequence SendToAll<T>(T message)
        where T : struct, IReflected => AddSend(StepKind.SendToAll, message, "");

    /// <summary>One of the owner's methods that is marked <see cref="MethodAttribute"/>.</summary>
    public Sequence Call(Action method) => Add(new() { Kind = StepKind.Call, Name = owner.NameOfMethod(method) });

    public Sequence Set(FieldRef field, double value) => AddSet(field, ToJson(value));

    public Sequence Set(FieldRef field, long value) => AddSet(field, value.ToString(CultureInfo.InvariantCulture));

    public Sequence Set(FieldRef field, bool value) => AddSet(field, value ? "true" : "false");

    /// <summary>For text, or the name of an asset.</summary>
    public Sequence Set(FieldRef field, string value) => AddSet(field, $"\"{JsonEncodedText.Encode(value)}\"");

    public Sequence Set(FieldRef field, Entity value) => AddSet(field, value.IsNull ? "null" : $"\"{value}\"");

    public Sequence Set(FieldRef field, Enum value) => AddSet(field, value.ToString("D"));

    public Sequence Set<T>(FieldRef field, T value)
        where T : struct, IReflected => AddSet(field, owner.ToJson(value));

    /// <summary>From the value that the field has when the step begins.</summary>
    public Sequence Tween(FieldRef field, double to, float seconds, TweenOptions? motion = null) =>
        AddTween(field, ToJson(to), seconds, motion);

    public Sequence Tween<T>(FieldRef field, T to, float seconds, TweenOptions? motion = null)
        where T : struct, IReflected => AddTween(field, owner.ToJson(to), seconds, motion);

    /// <summary>The steps of another, which may repeat.</summary>
    public Sequence Then(Sequence next)
    {
        steps.AddRange(next.steps);
        return this;
    }

    /// <summary>Plays them all at once, and goes on when the last has ended.</summary>
    public Sequence Together(params ReadOnlySpan<Sequence> branches)
    {
        List<SequenceStep> inside = [];
        foreach (Sequence branch in branches)
        {
            inside.Add(new() { Kind = StepKind.InOrder, Inside = (uint)branch.steps.Count });
            inside.AddRange(branch.steps);
        }
        steps.Add(new() { Kind = StepKind.Together, Inside = (uint)inside.Count });
        steps.AddRange(inside);
        return this;
    }

    /// <summary>All the steps so far play this many times in all.</summary>
    public Sequence Repeat(int loops = Forever)
    {
        steps.Insert(0, new() { Kind = StepKind.InOrder, Inside = (uint)steps.Count, Loops = loops });
        return this;
    }

    /// <summary>
    /// Its first step plays in the next tick. A wrong name or value throws here. It may be started many times.
    /// </summary>
    public TimerId Start(TimerOptions? options = null) => owner.StartSteps([.. steps], options);

    private static string ToJson(double value)
    {
        string text = value.ToString("R", CultureInfo.InvariantCulture);
        return double.IsFinite(value) ? text : $"\"{text}\"";
    }

    private Sequence Add(SequenceStep step)
    {
        steps.Add(step);
        return this;
    }

    private Sequence AddSend<T>(StepKind kind, T message, string path)
        where T : struct, IReflected =>
        Add(new() { Kind = kind, Name = owner.NameOfType<T>(), Value = owner.ToJson(message), Recipient = path });

    private Sequence AddSet(FieldRef field, string json) =>
        Add(new() { Kind = StepKind.Set, Field = field, Value = json });

    private Sequence AddTween(FieldRef field, string json, float seconds, TweenOptions? motion) =>
        Add(new() { Kind = StepKind.Tween, Field = field, Value = json, Seconds = seconds, Motion = motion ?? new() });
}
