using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Xge.Interop;

namespace Xge;

public abstract partial class ScriptModule
{
    private readonly ModuleTasks tasks = new();
    private bool restartsAtJumps;

    /// <summary>
    /// Cancelled with the task that reads it: when the module goes, and unless Init began the task, by a load or a
    /// rewind. Pass it to work that runs elsewhere.
    /// </summary>
    protected CancellationToken Stopping => tasks.Current.Stopping;

    /// <summary>To await: resumes just before the module's next Update.</summary>
    protected Pause NextTick() => new(tasks.Current, 0, unscaled: true);

    /// <summary>
    /// To await: resumes before the first Update by which this much game time has passed. That follows the TimeScale,
    /// unless <paramref name="unscaled"/> is set.
    /// </summary>
    protected Pause Delay(float seconds, bool unscaled = false) => new(tasks.Current, seconds, unscaled || runsFree);

    /// <summary>Only Init can begin its tasks again, so a load or a rewind that cancels one must run it.</summary>
    private void NoteTasksOfInit()
    {
        if (restartsAtJumps == tasks.OfInit.IsWaiting)
            return;
        restartsAtJumps = !restartsAtJumps;
        Native.xg_script_restart_at_jumps(Scripts, Id, restartsAtJumps);
    }
}

/// <summary>What <see cref="ScriptModule.NextTick"/> and <see cref="ScriptModule.Delay"/> give.</summary>
public readonly struct Pause : INotifyCompletion
{
    private readonly TaskScope scope;
    private readonly float seconds;
    private readonly bool unscaled;

    internal Pause(TaskScope scope, float seconds, bool unscaled) =>
        (this.scope, this.seconds, this.unscaled) = (scope, seconds, unscaled);

    public bool IsCompleted => false;

    public Pause GetAwaiter() => this;

    public void GetResult() { }

    public void OnCompleted(Action continuation) => scope.After(seconds, unscaled, continuation);
}

/// <summary>Brings each await back to its module, before an Update.</summary>
internal sealed unsafe class ModuleTasks
{
    private ConcurrentQueue<Wait>? arrivals;
    private List<Wait>? waiting;
    private volatile TaskScope ofPlay;
    private ulong* jumps;
    private ulong jumpsSeen;

    public ModuleTasks()
    {
        OfInit = new(this);
        ofPlay = new(this);
    }

    public TaskScope OfInit { get; }

    /// <summary>The tasks that play has begun since the last load or rewind.</summary>
    public TaskScope OfPlay
    {
        get
        {
            ulong* count = jumps;
            if (count != null && *count != jumpsSeen)
                Renew(*count);
            return ofPlay;
        }
    }

    /// <summary>The scope of the code that is running.</summary>
    public TaskScope Current => SynchronizationContext.Current == OfInit ? OfInit : OfPlay;

    /// <summary>Takes the engine's count of loads and rewinds.</summary>
    public void Start(ulong* jumpCount)
    {
        jumpsSeen = *jumpCount;
        jumps = jumpCount;
    }

    public void Add(Wait wait) => LazyInitializer.EnsureInitialized(ref arrivals, () => new()).Enqueue(wait);

    public void Resume(float dt, Entities entities)
    {
        if (arrivals == null)
            return;
        waiting ??= [];
        while (arrivals.TryDequeue(out Wait? arrival))
            waiting.Add(arrival);
        float? scaled = null;
        for (int index = 0; index < waiting.Count; index++)
        {
            Wait wait = waiting[index];
            float step = wait.Unscaled ? dt : scaled ??= entities.Scaled(dt);
            wait.Seconds -= step;
            // Half a tick's slack, so that rounding cannot add a tick.
            if (wait.Seconds > step / 2 && !wait.Scope.IsCancelled)
                continue;
            waiting.RemoveAt(index--);
            wait.Scope.Run(wait.Work);
        }
    }

    /// <summary>When the module goes.</summary>
    public void Cancel()
    {
        jumps = null;
        OfInit.Cancel();
        ofPlay.Cancel();
        arrivals = null;
        waiting = null;
    }

    private void Renew(ulong count)
    {
        TaskScope old;
        lock (this)
        {
            if (count == jumpsSeen)
                return;
            old = ofPlay;
            ofPlay = new(this);
            jumpsSeen = count;
        }
        old.Cancel();
    }

    internal sealed class Wait(TaskScope scope, double seconds, bool unscaled, Action work)
    {
        public readonly TaskScope Scope = scope;
        public readonly bool Unscaled = unscaled;
        public readonly Action Work = work;
        public double Seconds = seconds;
    }
}
