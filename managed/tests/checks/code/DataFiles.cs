namespace Checks;

public enum Grip
{
    OneHanded,
    TwoHanded,
}

[Reflected]
public partial struct Gear
{
    public string Name = "";
    public float MaxDamage = 3;
    public Grip Grip;
    public string[] Tags = [];
}

[Reflected]
public partial record struct Smithy(int Anvils, List<Gear> Stock);

[Reflected]
public partial record struct WholeGear(string Name, int MaxDamage, Grip Grip, string[] Tags);

public sealed class DataFiles : Check
{
    protected override Task Run()
    {
        Gear[] gear = LoadRows<Gear>("gear.csv");
        That(gear[0] is { Name: "Épée", MaxDamage: 1.5f, Grip: Grip.TwoHanded, Tags: ["old", "long"] });
        That(gear is [_, { Name: "Bow", MaxDamage: 3, Tags: [] }]);
        That(LoadData<Smithy>("smithy.json") is { Anvils: 2, Stock: [{ Name: "Axe", MaxDamage: 3 }] });
        Fails<EngineException>(() => LoadRows<WholeGear>("gear.csv"), "gear.csv:2:6: maxDamage: 1.5 is not a whole");
        Fails<EngineException>(() => LoadData<Smithy>("absent.json"), "absent.json");
        return Task.CompletedTask;
    }
}
