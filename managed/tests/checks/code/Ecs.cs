using System.Numerics;
using System.Runtime.CompilerServices;

namespace Checks;

[Component]
public partial record struct Position(Vec3 Value);

[Component]
public partial record struct Velocity(Vec3 Value);

[Component]
public partial record struct Number(int Value);

[Component]
public partial struct Frozen;

[InlineArray(3)]
public struct Three
{
    private short first;
}

[Component]
public partial struct Sturdy
{
    public bool Flag = true;
    public double Wide = 0.25;
    public byte Narrow = 9;
    public int MaxHealth = 100;
    public Quat Turn;
    public Three Slots;
    public Text Label;
    public PoolList<Entity> Friends;
    public AssetRef<Mesh> Mesh;
}

[EntityComponent(typeof(Position), typeof(Sturdy))]
[EntityComponent(typeof(Frozen))]
public readonly partial struct Crate;

public sealed partial class Movement : EcsSystem
{
    [ForEach, Without<Frozen>]
    private static void Move(ref Position position, in Velocity velocity, float dt) =>
        position.Value += velocity.Value * dt;
}

public sealed partial class Ecs : Check
{
    protected override async Task Run()
    {
        ReadsScene();
        FollowsModel();
        MakesTypedEntities();
        ViewsEveryLength();
        await RunsSystemsAndSeesChanges();
    }

    private void ReadsScene()
    {
        That(Entities.CountOf(Term.With<Sturdy>()) == 1);
        foreach (Block block in Entities.Blocks(Term.Read<Sturdy>(), Term.OptionalRead<Number>()))
        {
            Sturdy loaded = block.Read<Sturdy>()[0];
            That(loaded is { Flag: true, Wide: 0.25, Narrow: 9, MaxHealth: 7 } && loaded.Turn == Quat.Identity);
            That(
                Pools.Read(loaded.Label) == "from a file"
                    && loaded.Mesh == "builtin:cube"
                    && block.Read<Number>().IsEmpty
            );
        }
        Fails<EngineException>(
            () =>
            {
                foreach (Block block in Entities.Blocks(Term.Read<Sturdy>()))
                    block.Write<Sturdy>();
            },
            "does not write"
        );
        Fails<EngineException>(() => Entities.DestroyAll(new Term[33]), "a query has at most 32 terms");
    }

    private void FollowsModel()
    {
        Dictionary<Entity, int?> model = [];
        for (int step = 0; step < 2000; step++)
        {
            Entity entity = model.Count == 0 ? default : model.Keys.ElementAt((int)Random.Below((uint)model.Count));
            switch (model.Count == 0 ? 0 : Random.Below(6))
            {
                case 0:
                    model[Entities.Create(new Number(step))] = step;
                    break;
                case 1:
                    model[Entities.Create()] = null;
                    break;
                case 2:
                    That(Entities.Add(entity, new Number(step)));
                    model[entity] = step;
                    break;
                case 3:
                    That(Entities.Remove<Number>(entity));
                    model[entity] = null;
                    break;
                case 4:
                    That(Entities.Destroy(entity) && !Entities.IsAlive(entity) && model.Remove(entity));
                    break;
                default:
                    That((Entities.TryRead(entity, out Number number) ? number.Value : null) == model[entity]);
                    break;
            }
        }
        long sum = 0;
        SumAndDestroyAll(ref sum);
        That(sum == model.Values.Sum(value => value ?? 0) && Entities.CountOf(Term.With<Number>()) == 0);
        Entity dead = model.First(pair => pair.Value != null).Key,
            bare = model.First(pair => pair.Value == null).Key;
        Fails<EngineException>(() => Entities.Get<Number>(dead), "is not alive");
        Fails<EngineException>(() => Entities.Read<Number>(bare), "has no Checks::Number");
    }

    [ForEach]
    private void SumAndDestroy(Entity entity, in Number number, ref long sum)
    {
        Entities.Destroy(entity);
        That(Entities.IsAlive(entity));
        sum += number.Value;
    }

    private void MakesTypedEntities()
    {
        Crate crate = Crate.Create(Entities).WithPosition(new(Vec3.Up)).Build();
        That(crate.Position.Value == Vec3.Up && crate.Sturdy.MaxHealth == 100 && Entities.Has<Frozen>(crate));
        Pools.Append(ref crate.Sturdy.Friends, crate.Id, default);
        That(Pools.Read(Entities.Read<Sturdy>(crate).Friends) is [var first, { IsNull: true }] && first == crate);
        PoolList<int> numbers = Pools.MakeList(1, 2, 3),
            before = numbers;
        Pools.Set(ref numbers, 0, 4);
        Pools.Insert(ref numbers, 1, 5);
        Pools.RemoveAt(ref numbers, 2);
        That(Pools.Read(numbers) is [4, 5, 3] && Pools.At(before, 1) == 2);
        Pools.Replace(ref crate.Sturdy.Label, "replaced");
        That(crate.Sturdy.Label == Pools.Intern("replaced"));
        That(Crate.From(Entities, crate) != null && Crate.From(Entities, Entities.Create(new Position())) == null);
        Entities.DestroyAll(Term.With<Position>());
    }

    private void ViewsEveryLength()
    {
        Entity[] rows = Entities.CreateMany(21, new Position(new(1, 2, 3))).ToArray();
        for (int length = rows.Length - 1; length > 0; length--)
        {
            // The row that goes leaves its bytes just past the end, where an overrun would change them.
            ref readonly Position beyond = ref Entities.Read<Position>(rows[length]);
            Position before = beyond;
            Entities.Destroy(rows[length]);
            int count = (3 * length + Vector<float>.Count - 1) / Vector<float>.Count;
            foreach (int outside in new[] { -1, count, int.MaxValue })
                Fails<ArgumentOutOfRangeException>(() => AddOne(outside, 1), "no such vector");
            That(AddOne(0, count) == count && beyond == before);
            That(rows[..length].All(row => Entities.Read<Position>(row).Value == before.Value + new Vec3(1, 1, 1)));
        }
        Entities.Destroy(rows[0]);

        int AddOne(int first, int count)
        {
            foreach (Block block in Entities.Blocks(Term.Write<Position>()))
            {
                VectorView view = block.WriteVectors<Position>();
                for (int step = 0; step < count; step++)
                    view[first + step] = block.ReadVectors<Position>()[first + step] + Vector<float>.One;
                ReadOnlySpan<Vector<float>> whole = block.ReadVectors<Position>().Whole;
                That(whole.Length == 3 * block.Count / Vector<float>.Count);
                That(whole.IsEmpty || whole[^1] == view[whole.Length - 1]);
                return view.Length;
            }
            return 0;
        }
    }

    private async Task RunsSystemsAndSeesChanges()
    {
        Entity moving = Entities.Create(new Position(), new Velocity(new(60, 0, 0)));
        Entity still = Entities.Create(new Position(), new Velocity(new(60, 0, 0)), new Frozen());
        Query changes = CreateQuery(Term.Changed<Position>());
        That(Rows(changes) == 2 && Rows(changes) == 0);
        AddChild("Checks::Movement");
        await Delay(0.1f);
        That(
            Entities.Read<Position>(moving).Value.X is > 4.5f and < 6.5f
                && Entities.Read<Position>(still).Value == default
        );
        That(Rows(changes) == 1);

        static int Rows(Query query)
        {
            int rows = 0;
            foreach (Block block in query)
                rows += block.Count;
            return rows;
        }
    }
}
