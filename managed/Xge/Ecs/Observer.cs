using Xge.Interop;

namespace Xge;

/// <summary>
/// Hears of changes in batches. What already existed is in the first, as added, and a restored snapshot reports
/// everything as removed and added. So use it to keep derived data in step, not to decide what happens in the game.
/// </summary>
public sealed class Observer
{
    internal Observer(ObserverId id) => Id = id;

    internal ObserverId Id { get; }

    /// <summary>Events pile up until this is called. The result is good until the next call.</summary>
    public unsafe Changes Poll()
    {
        CChanges changes;
        Code code = Native.xg_ecs_observer_poll(Id, &changes);
        if (code == Code.InvalidHandle)
            throw new EngineException(code, "this observer has ended with the module that made it");
        code.Check();
        return new(changes);
    }
}

/// <summary>
/// The net effect of what happened since the last batch. Handle <see cref="Removed"/> first: a component that was
/// removed and added again is in both lists, and one that was added and removed again is in neither.
/// </summary>
public readonly unsafe ref struct Changes
{
    private readonly CChanges lists;

    internal Changes(CChanges lists) => this.lists = lists;

    /// <summary>These may be dead.</summary>
    public ReadOnlySpan<Entity> Removed => new(lists.Removed.Items, lists.Removed.Count);
    public ReadOnlySpan<Entity> Added => new(lists.Added.Items, lists.Added.Count);

    /// <summary>Taking write access counts, whether or not the value differs. None of <see cref="Added"/>.</summary>
    public ReadOnlySpan<Entity> Changed => new(lists.Changed.Items, lists.Changed.Count);

    public bool IsEmpty => Removed.IsEmpty && Added.IsEmpty && Changed.IsEmpty;
}
