using Microsoft.CodeAnalysis;

namespace Xge.Generator;

/// <summary>A module's fields, injected systems, handlers and table; and the Update of an ECS system.</summary>
internal static class ModuleWriter
{
    public static void Write(TypeOutput output)
    {
        INamedTypeSymbol type = output.Type;
        string fields = WriteFields(output);
        var connect = new CodeText();
        foreach (IFieldSymbol field in type.GetMembers().OfType<IFieldSymbol>().Where(field => field.Has("Inject")))
            Inject(connect, field);
        foreach (IMethodSymbol method in type.MethodsWith("OnMessage"))
            Handle(connect, method, output.Shapes);
        foreach (IMethodSymbol method in type.MethodsWith("Rpc"))
            RpcWriter.Write(output, connect, method);
        foreach (IMethodSymbol method in type.MethodsWith("Method"))
            Offer(connect, method);
        if (type.DerivesFrom("EcsSystem"))
            WriteUpdate(output, connect);
        if (!connect.IsEmpty)
        {
            using var body = output.Members.Open("protected override void ConnectMembers()");
            output.Members.Line("base.ConnectMembers();");
            output.Members.Append(connect);
        }
        if (type.IsAbstract)
            return;
        if (!CanConstruct(type))
            throw new Problem(
                type,
                $"the module {type.Name} needs a constructor with no parameters, "
                    + "since loading and reloading make it again"
            );

        AttributeData? Inherited(string attribute) =>
            type.Lineage().Select(ancestor => ancestor.Attribute(attribute)).LastOrDefault(found => found != null);
        string group = Inherited("DispatchGroup").First() as string ?? "Gameplay";
        string follows = Inherited("DispatchGroup").Named("After") as string ?? "";
        string domain =
            Inherited("ThreadDomain").First() is { } chosen ? $"(global::Xge.ThreadDomain){chosen}"
            : group == "Async" ? "global::Xge.ThreadDomain.Worker"
            : "default";
        bool draws = type.Lineage().Any(ancestor => ancestor.GetMembers("Draw").Any(member => member.IsOverride));
        output.Models.Add(
            $"new ModuleModel({output.QuotedName}, {fields}, static () => "
                + $"new {type.CSharp()}()) {{ {Settings(output)}, "
                + $"Group = {CodeText.Quote(group)}, GroupFollows = {CodeText.Quote(follows)}, "
                + $"Domain = {domain}, Draws = {(draws ? "true" : "false")} }}"
        );
    }

    /// <summary>
    /// Of a module or a system. Returns an expression for the FieldModels, with inherited ones first.
    /// </summary>
    public static string WriteFields(TypeOutput output)
    {
        List<StoredMember> inherited =
        [
            .. output.Type.BaseType!.Lineage().SelectMany(ancestor => StoredMember.In(ancestor, output.Shapes)),
        ];
        List<StoredMember> own = StoredMember.In(output.Type, output.Shapes);
        HashSet<string> taken = [.. inherited.Select(member => member.Declared.EngineName())];
        if (own.Find(member => taken.Contains(member.Declared.EngineName())) is { } twin)
            throw new Problem(
                twin.Declared,
                $"a base of {output.Type.Name} also has a field \"{twin.Declared.EngineName()}\""
            );
        if (own.Count > 0)
            StoredMember.WriteCopying(output, own, inherited.Count);
        return $"[{CodeText.List(inherited.Concat(own).Select(member => StoredMember.Model(member.Declared, member.Shape)))}]";
    }

    /// <summary>What the StructModels of modules and systems share.</summary>
    public static string Settings(TypeOutput output) =>
        $"Class = typeof({output.Type.CSharp()}), {output.Formerly}"
        + (HoldsReferences(output) ? ", HoldsReferences = true" : "")
        + (
            CanConstruct(output.Type)
                ? $", StoreDefaults = static fields => new {output.Type.CSharp()}().StoreFields(fields)"
                : ""
        );

    private static bool HoldsReferences(TypeOutput output) =>
        output
            .Type.Lineage()
            .SelectMany(ancestor => StoredMember.In(ancestor, output.Shapes))
            .Any(member => member.Shape is not PlainShape);

    public static bool CanConstruct(INamedTypeSymbol type) =>
        !type.IsAbstract
        && type.InstanceConstructors.Any(constructor =>
            constructor.Parameters.All(parameter => parameter.IsOptional)
            && constructor.DeclaredAccessibility is Accessibility.Public or Accessibility.Internal
        );

    private static void Inject(CodeText code, IFieldSymbol field)
    {
        if (
            field.IsStatic
            || field.Type is not INamedTypeSymbol system
            || !(system.DerivesFrom("ScopedSystem") || system.DerivesFrom("ForeignSystem"))
        )
            throw new Problem(
                field,
                $"[Inject] needs an instance field whose type is a system, which {field.Name} is not"
            );
        string lookup = field.NullableAnnotation == NullableAnnotation.Annotated ? "GetSystem" : "Require";
        code.Line($"Unsafe.AsRef(in this.{field.Identifier()}) = {lookup}<{system.CSharp()}>();");
    }

    private static void Offer(CodeText code, IMethodSymbol method)
    {
        if (method is not { ReturnsVoid: true, Parameters: [], Arity: 0 })
            throw new Problem(
                method,
                $"timers call a module's [Method], so {method.Name} must take nothing and return void"
            );
        code.Line($"OfferMethod({CodeText.Quote(method.EngineName())}, {method.Identifier()});");
    }

    private static void Handle(CodeText code, IMethodSymbol method, Shapes shapes)
    {
        bool fits =
            method.Parameters is [_]
            || (method.Parameters is [_, { RefKind: RefKind.None } second] && second.Type.IsSdk("Delivery"));
        if (!fits || !method.ReturnsVoid || !method.Parameters[0].Type.IsReflected())
            throw new Problem(
                method,
                $"the handler {method.Name} must return void, and take a struct marked [Message] and optionally a "
                    + "Delivery"
            );
        IParameterSymbol message = method.Parameters[0];
        code.Line($"Handle({Symbols.KeyOf(message.Type.EngineName())}, (xgNative, xgDelivery) =>");
        using (code.Open())
        {
            shapes.Of(message.Type, message).LoadNew(code, "xgMessage", "xgNative");
            code.Line(
                $"{method.Identifier()}({message.Passing()}xgMessage{(method.Parameters.Length == 2 ? ", xgDelivery" : "")});"
            );
        }
        code.Line(");");
    }

    private static void WriteUpdate(TypeOutput output, CodeText connect)
    {
        if (output.Type.GetMembers("Update").FirstOrDefault(member => member.IsOverride) is { } own)
            throw new Problem(
                own,
                "the Update of an EcsSystem is generated; derive from ScriptModule to write your own"
            );
        using var body = output.Members.Open("protected override void Update(float dt)");
        output.Members.Line("base.Update(dt);");
        foreach (IMethodSymbol method in output.Type.MethodsWith("ForEach"))
        {
            var query = new QueryWriter(method);
            if (query.PassedOn is not ([] or [{ Type.SpecialType: SpecialType.System_Single, RefKind: RefKind.None }]))
                throw new Problem(
                    method,
                    $"in an EcsSystem, {method.Name} takes only an Entity, components by ref or in, "
                        + "and the tick's length as a float"
                );
            output.Members.Line($"{method.Name}All({(query.PassedOn.Count == 1 ? "dt" : "")});");
            foreach (IParameterSymbol component in query.Components)
                connect.Line(
                    $"{(component.RefKind == RefKind.Ref ? "Writes" : "Reads")}<{component.Type.CSharp()}>();"
                );
        }
    }
}
