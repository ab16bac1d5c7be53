using System.Diagnostics.CodeAnalysis;
using Xge.Interop;

namespace Xge;

/// <summary>The simulation's entities and resources, which a local module may only read.</summary>
public sealed unsafe class SharedEntities
{
    private readonly Entities entities;

    internal SharedEntities(Entities entities) => this.entities = entities;

    public bool IsAlive(Entity entity) => entities.IsAlive(entity);

    public bool Has<T>(Entity entity)
        where T : unmanaged, IComponent => entities.Has<T>(entity);

    /// <summary>It throws if the entity is dead or lacks the component.</summary>
    public ref readonly T Read<T>(Entity entity)
        where T : unmanaged, IComponent => ref entities.Read<T>(entity);

    public bool TryRead<T>(Entity entity, out T component)
        where T : unmanaged, IComponent => entities.TryRead(entity, out component);

    /// <summary>False while the simulation has no such resource.</summary>
    public bool TryReadResource<T>(out T resource)
        where T : unmanaged, IComponent
    {
        T* found = entities.FindResource<T>();
        resource = found == null ? default : *found;
        return found != null;
    }

    /// <summary>The entities that match, as blocks of columns. No term may write.</summary>
    public Blocks Blocks([UnscopedRef] params ReadOnlySpan<Term> terms)
    {
        foreach (Term term in terms)
            if (term.Use is Use.Write or Use.OptionalWrite)
                throw new EngineException(Code.InvalidArgument, "shared entities can only be read");
        return entities.Blocks(terms);
    }
}
