namespace Checks;

[Component]
public partial record struct Heat(int Value);

[Component]
public partial struct Lit;

/// <summary>Keeps a copy of every Heat, from its observer alone.</summary>
[DispatchGroup("LateUpdate")]
public sealed class HeatMirror : ScriptModule
{
    public Dictionary<Entity, int> Copy { get; } = [];
    public Observer Observer { get; private set; } = null!;

    protected override void Init() => Observer = Observe<Heat>();

    protected override void Update(float dt)
    {
        Changes changes = Observer.Poll();
        foreach (Entity entity in changes.Removed)
            Copy.Remove(entity);
        foreach (Entity entity in changes.Added)
            Copy.Add(entity, Entities.Read<Heat>(entity).Value);
        foreach (Entity entity in changes.Changed)
            Copy[entity] = Entities.Read<Heat>(entity).Value;
    }
}

public sealed class Observers : Check
{
    protected override async Task Run()
    {
        ReportsNetEffects();
        await KeepsCopyInStep();
    }

    private void ReportsNetEffects()
    {
        Entity old = Entities.Create(new Heat(1));
        Observer all = Observe<Heat>(),
            losses = Observe<Heat>(Events.Removed),
            tags = Observe<Lit>(),
            lives = ObserveEntities();
        That(all.Poll().Added.SequenceEqual([old]) && all.Poll().IsEmpty && losses.Poll().IsEmpty);
        That(lives.Poll().Added.Length == Entities.Count);

        _ = Entities.Read<Heat>(old);
        Entities.Destroy(Entities.Create(new Heat(2)));
        That(all.Poll().IsEmpty && lives.Poll().IsEmpty);

        Entities.Get<Heat>(old).Value++;
        Entities.Add(old, new Lit());
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        Changes changes = all.Poll();
        That(GC.GetAllocatedBytesForCurrentThread() == allocated);
        That(changes.Changed.SequenceEqual([old]) && changes.Added.IsEmpty && tags.Poll().Added.SequenceEqual([old]));

        Entities.Destroy(old);
        foreach (Observer observer in new[] { all, losses, tags, lives })
            That(observer.Poll().Removed.SequenceEqual([old]));
    }

    private async Task KeepsCopyInStep()
    {
        var mirror = new HeatMirror();
        AddChild(mirror);
        Dictionary<Entity, int> model = [];
        for (int tick = 0; tick < 10; tick++)
        {
            for (int step = 0; step < 40; step++)
                ChangeOne(model, step);
            await NextTick(); // the mirror has polled in between, since it runs late
            That(mirror.Copy.Count == model.Count && !model.Except(mirror.Copy).Any());
        }
        Remove(mirror.Id);
        await NextTick();
        Fails<EngineException>(() => mirror.Observer.Poll(), "ended with the module");
    }

    private void ChangeOne(Dictionary<Entity, int> model, int value)
    {
        uint choice = model.Count == 0 ? 0 : Random.Below(5);
        if (choice < 2)
        {
            model[Entities.Create(new Heat(value))] = value;
            return;
        }
        Entity entity = model.Keys.ElementAt((int)Random.Below((uint)model.Count));
        if (choice == 2)
            That(Entities.Destroy(entity) && model.Remove(entity));
        else if (choice == 3)
            That(Entities.Remove<Heat>(entity) && Entities.Add(entity, new Heat(model[entity] = value)));
        else
            Entities.Get<Heat>(entity).Value = model[entity] = value;
    }
}
