namespace Xge;

/// <summary>Those tasks of a module that are cancelled together. After that, none of them resumes.</summary>
internal sealed class TaskScope(ModuleTasks tasks) : SynchronizationContext
{
    private CancellationTokenSource? stopping;
    private volatile bool cancelled;

    /// <summary>The async void methods that have not returned, and the awaits that are queued.</summary>
    private int pending;

    public bool IsCancelled => cancelled;
    public bool IsWaiting => Volatile.Read(ref pending) > 0;

    public CancellationToken Stopping =>
        cancelled ? new(canceled: true) : LazyInitializer.EnsureInitialized(ref stopping, () => new()).Token;

    public override void Post(SendOrPostCallback d, object? state) => After(0, unscaled: true, () => d(state));

    public override SynchronizationContext CreateCopy() => this;

    public override void OperationStarted() => Interlocked.Increment(ref pending);

    public override void OperationCompleted() => Interlocked.Decrement(ref pending);

    public void After(float seconds, bool unscaled, Action work)
    {
        if (cancelled)
            return;
        OperationStarted();
        tasks.Add(new(this, seconds, unscaled, work));
    }

    /// <summary>Runs what was given to <see cref="After"/>.</summary>
    public void Run(Action work)
    {
        OperationCompleted();
        if (cancelled)
            return;
        SynchronizationContext? outer = Current;
        SetSynchronizationContext(this);
        try
        {
            work();
        }
        finally
        {
            SetSynchronizationContext(outer);
        }
    }

    public void Cancel()
    {
        cancelled = true;
        SynchronizationContext? outer = Current;
        SetSynchronizationContext(null); // or a continuation could run inline
        try
        {
            stopping?.Cancel();
        }
        catch (AggregateException exception)
        {
            Log.Error($"cancelling a module's tasks failed: {exception}");
        }
        SetSynchronizationContext(outer);
    }
}
