// Runs samples/GodotTerrain.cs against mocks of the few Godot classes that it uses, and prints how deep it has dug. It takes
// the project's folder and the game's executable, beside one of which the native library lies.

using System;
using System.Collections.Generic;
using System.Linq;
using Godot;

internal static class GodotTest
{
    public static string[] Arguments { get; private set; }

    private static void Main(string[] arguments)
    {
        Arguments = arguments;
        var sample = new GodotTerrain();
        sample._EnterTree();
        var corner = new Vector3(128, 0, 256);
        float ground = Landform.World.Preset("island").HeightAt(corner.X, corner.Z);
        Node.Camera.GlobalPosition = corner with { Y = ground };
        sample.Dig(corner);
        MeshInstance3D piece = null;
        for (var end = DateTime.Now.AddMinutes(2); piece == null && DateTime.Now < end; System.Threading.Thread.Sleep(1))
        {
            sample._Process(0);
            piece = Node.Tree.Cast<MeshInstance3D>().SingleOrDefault(own => own.Position == corner && own.HasCollision);
        }
        Console.WriteLine(Math.Round(ground - ((Vector3[])piece.Mesh.Arrays[0])[0].Y, 2));
        sample._ExitTree();
    }
}

namespace Godot.Collections
{
    public class Array : List<object>
    {
        public void Resize(int size) => AddRange(new object[size]);
    }
}

namespace Godot
{
    public record struct Vector3(float X, float Y, float Z);

    public record struct Color(float R, float G, float B, float A);

    public class Node
    {
        public static readonly List<Node> Tree = new();
        public static readonly Node3D Camera = new();

        public virtual void _EnterTree() { }

        public virtual void _Process(double delta) { }

        public virtual void _ExitTree() { }

        public void AddChild(Node child) => Tree.Add(child);

        public void QueueFree() => Tree.Remove(this);

        public Node GetViewport() => this;

        public Node3D GetCamera3D() => Camera;
    }

    public class Node3D : Node { public Vector3 Position, GlobalPosition; }

    public class MeshInstance3D : Node3D
    {
        public Mesh Mesh;
        public StandardMaterial3D MaterialOverride;
        public bool HasCollision;

        public void CreateTrimeshCollision() => HasCollision = true;
    }

    public class Mesh
    {
        public enum ArrayType { Vertex, Normal, Color, Index, Max }

        public enum PrimitiveType { Triangles }

        public Collections.Array Arrays;
    }

    public class ArrayMesh : Mesh
    {
        public void AddSurfaceFromArrays(PrimitiveType type, Collections.Array arrays) => Arrays = arrays;
    }

    public class StandardMaterial3D { public bool VertexColorUseAsAlbedo; }

    internal static class GD
    {
        public static void PushWarning(string message) => Console.Error.WriteLine(message);
    }

    internal static class ProjectSettings
    {
        public static string GlobalizePath(string path) => path.Replace("res://", GodotTest.Arguments[0]);
    }

    internal static class OS
    {
        public static string GetExecutablePath() => GodotTest.Arguments[1];
    }
}
