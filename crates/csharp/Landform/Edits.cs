using System;
using static Landform.Calls;
using static Landform.Native;

namespace Landform
{
    /// <summary>The ground that an edit acts on in full.</summary>
    public sealed partial class Region { }

    /// <summary>Changes to a world, in order. Each eases out over its blend.</summary>
    public sealed partial class Edits
    {
        /// <summary>An empty list of edits.</summary>
        public Edits()
        {
            Check(landform_edits_new(out var made));
            Handle = made;
        }

        /// <summary>The edits that ToBytes gave, in any language.</summary>
        public Edits(ReadOnlySpan<byte> saved)
        {
            Check(landform_edits_from_bytes(ref First(saved), Size(saved.Length), out var made));
            Handle = made;
        }

        /// <summary>Adds rows of heights, stretched over a rectangle.</summary>
        public void Stamp(ReadOnlySpan<float> heights, int columns, Point center, double width, double depth, double angle = 0, double blend = 0)
        {
            if (columns <= 0 || heights.Length % columns != 0) throw new ArgumentException("The heights must be whole rows.", nameof(heights));
            Check(landform_edits_stamp(Handle, ref First(heights), Size(columns), Size(heights.Length / columns), center, width, depth, angle, blend));
        }

        /// <summary>Takes one instance away, as when a tree is felled.</summary>
        public void Remove(Instance instance) =>
            Check(landform_edits_remove(Handle, instance.Id, new Point(instance.Position.X, instance.Position.Z)));
    }
}
