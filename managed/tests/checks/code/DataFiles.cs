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

[Reflected]
public partial record struct WornGear(
    string Name,
    string[] Tags,
    float MaxDamage = float.PositiveInfinity,
    Grip Grip = Grip.TwoHanded,
    int Wear = -100,
    string Maker = "\"Ö\"\n",
    double Weight = 0.1,
    bool Sharp = true,
    Vec3 Tip = default
)
{
    public int Uses { get; init; } = 7;
}

[Reflected]
public partial record struct Rack(int Anvils, List<WornGear> Stock, WornGear Best, Gear Plain);

public sealed class DataFiles : Check
{
    protected override Task Run()
    {
        Gear[] gear = LoadRows<Gear>("gear.csv");
        That(gear[0] is { Name: "Épée", MaxDamage: 1.5f, Grip: Grip.TwoHanded, Tags: ["old", "long"] });
        That(gear is [_, { Name: "Bow", MaxDamage: 3, Tags: [] }]);
        That(LoadData<Smithy>("smithy.json") is { Anvils: 2, Stock: [{ Name: "Axe", MaxDamage: 3 }] });
        WornGear bow = LoadRows<WornGear>("gear.csv")[1];
        That(bow == new WornGear("Bow", bow.Tags));
        Rack rack = LoadData<Rack>("smithy.json");
        That(rack is { Stock: [{ Name: "Axe", Wear: -100 }], Best: { Wear: -100, Uses: 7 }, Plain.MaxDamage: 3 });
        Fails<EngineException>(() => LoadRows<WholeGear>("gear.csv"), "gear.csv:2:6: maxDamage: 1.5 is not a whole");
        Fails<EngineException>(() => LoadData<Smithy>("absent.json"), "absent.json");
        return Task.CompletedTask;
    }
}
