namespace Checks;

[Reflected]
public partial record struct Square(short X, short Y);

[Component]
public partial struct Pouch
{
    public PoolMap<Text, double> Weights;
    public PoolSet<Square> Visited;
}

[Message]
public partial record struct Census(Dictionary<Square, List<string>> Names, HashSet<Entity> Counted);

public sealed partial class Maps : Check
{
    [Field] private readonly Dictionary<string, int> stock = new() { ["replaced"] = 1 };
    [Field] private readonly List<HashSet<int>> rooms = [[1, 2, 3]];
    [Field] private string title = null!;
    [Field] private int[] sizes = [1];
    [Field] private Dictionary<int, Smithy> smithies = [];
    [Field] private HashSet<string> words = [];
    private Census heard;

    protected override async Task Run()
    {
        That(stock.SequenceEqual([new("b", 2), new("a", 1)]));
        stock.Remove("b");
        rooms[0].Remove(1);
        Send(new Census(new() { [new(1, 2)] = ["x", "y"] }, [new(3, 1)]), Route.ToAll);
        await NextTick();
        await NextTick();
        stock["c"] = 3;
        rooms[0].Add(4);
        That(stock.Keys.SequenceEqual(["a", "c"]) && rooms[0].SequenceEqual([2, 3, 4]));
        That(heard.Names[new(1, 2)] is ["x", "y"] && heard.Counted.SetEquals([new(3, 1)]));
        PooledOnesAgreeWithAModel();
        await NullsBecomeEmpty();
    }

    private async Task NullsBecomeEmpty()
    {
        That(title == "");
        (title, sizes, rooms[0], words) = (null!, null!, null!, ["a", null!, "b"]);
        smithies = new() { [1] = default, [2] = new(2, [default]) };
        await NextTick();
        That(title == "" && sizes is [] && rooms is [{ Count: 0 }] && words.SequenceEqual(["a", "", "b"]));
        That(smithies[1].Stock is [] && smithies[2].Stock is [{ Name: "", Tags: [] }]);
    }

    [OnMessage]
    private void Hear(Census census) => heard = census;

    private void PooledOnesAgreeWithAModel()
    {
        var dice = new System.Random(1);
        Dictionary<short, double> model = [];
        Pouch pouch = new();
        for (int step = 0; step < 2000; step++)
        {
            var key = (short)dice.Next(60);
            Text name = Pools.Intern(key);
            bool had = model.ContainsKey(key);
            That(Pools.Get(pouch.Weights, name, -1.0) == model.GetValueOrDefault(key, -1));
            if (dice.Next(3) == 0)
            {
                model.Remove(key);
                That(Pools.Remove(ref pouch.Weights, name) == had);
                That(Pools.Remove(ref pouch.Visited, new(key, 1)) == had);
                continue;
            }
            Pools.Set(ref pouch.Weights, name, model[key] = step);
            That(Pools.Add(ref pouch.Visited, new(key, 1)) != had);
        }
        That(pouch.Weights.Count == model.Count && Pools.Read(pouch.Visited).Length == model.Count);
        foreach (var (name, weight) in Pools.Read(pouch.Weights))
            That(model[short.Parse(Pools.Read(name))] == weight);
        That(Pools.TryFind("7", out Text seven) && seven == Pools.Intern(7) && !Pools.TryFind("never made", out _));
    }
}
