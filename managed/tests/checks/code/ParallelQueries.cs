using System.Numerics;

namespace Checks;

[Component]
public partial record struct Cell(int Index, int Total);

[Component]
public partial record struct Charge(Vec3 Value);

[Component]
public partial record struct Offspring(int Of);

[Component]
public partial struct Marked;

[Message]
public readonly partial record struct Divided(int Index);

public sealed partial class Growth : EcsSystem
{
    [ForEach(Parallel = true)]
    private static void Grow(ref Cell cell) => cell.Total++;
}

public sealed partial class ParallelQueries : Check
{
    private const int Count = 3000;
    private readonly List<int> heard = [];

    protected override async Task Run()
    {
        // Two tables, so that some job spans both.
        for (int index = 0; index < Count; index++)
            if (index < 1001)
                Entities.Create(new Cell(index, 0), new Charge());
            else
                Entities.Create(new Cell(index, 0), new Charge(), new Marked());

        VisitsEachRowOnceWithoutAllocating();
        ReportsTheEarliestException();
        await MergesInOrder();
        AddChild(new Growth()); // it runs to the end, so the hash depends on it
    }

    [ForEach(Parallel = true, Grain = 7)]
    private static void Add(ref Cell cell, int factor, in int offset) => cell.Total += cell.Index * factor + offset;

    private void AddCharge() =>
        Entities
            .Blocks(Term.Write<Charge>(), Term.OptionalRead<Offspring>())
            .InParallel(
                2f,
                static (block, amount) =>
                {
                    That(block.Count <= 13 && block.Read<Offspring>().IsEmpty);
                    VectorView charges = block.WriteVectors<Charge>();
                    for (int index = 0; index < charges.Length; index++)
                        charges[index] += new Vector<float>(amount);
                },
                grain: 13
            );

    private void VisitsEachRowOnceWithoutAllocating()
    {
        AddAll(2, 1);
        AddCharge();
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        AddAll(3, 4);
        AddCharge();
        That(GC.GetAllocatedBytesForCurrentThread() == allocated);

        foreach (Block block in Entities.Blocks(Term.Read<Cell>(), Term.Read<Charge>()))
        {
            That(block.Read<Cell>().ToArray().All(cell => cell.Total == cell.Index * 5 + 5));
            That(block.Read<Charge>().ToArray().All(charge => charge.Value == new Vec3(4, 4, 4)));
        }
    }

    [ForEach(Parallel = true, Grain = 10)]
    private static void Trip(in Cell cell)
    {
        if (cell.Index % 500 != 123)
            return;
        GC.Collect(); // the caller's stack must survive it
        throw new InvalidOperationException($"tripped at {cell.Index}.");
    }

    private void ReportsTheEarliestException()
    {
        Fails<EngineException>(TripAll, "InvalidOperationException: tripped at 123.");
        That(Entities.IsAlive(Entities.Create())); // the query has ended
    }

    [ForEach(Parallel = true, Grain = 50)]
    private void Divide(Entity entity, in Cell cell)
    {
        if (cell.Index % 3 != 0)
            return;
        Entities.Create(new Offspring(cell.Index));
        Entities.Destroy(entity);
        Send(new Divided(cell.Index), Route.Direct(Id));
    }

    [OnMessage]
    private void OnDivided(Divided message) => heard.Add(message.Index);

    private async Task MergesInOrder()
    {
        DivideAll();
        List<int> born = [];
        foreach (Block block in Entities.Blocks(Term.Read<Offspring>()))
            born.AddRange(block.Read<Offspring>().ToArray().Select(offspring => offspring.Of));
        int[] expected = [.. Enumerable.Range(0, Count / 3).Select(third => third * 3)];
        That(born.SequenceEqual(expected) && Entities.CountOf(Term.With<Cell>()) == Count - expected.Length);
        await NextTick();
        That(heard.SequenceEqual(expected));
    }
}
