// Streams meshes with colliders around the camera in Godot 4, and digs where it is told to. This has never been run in Godot.

using System.Collections.Generic;
using System.Runtime.InteropServices;
using Godot;
using Landform;

public partial class GodotTerrain : Node3D
{
    private readonly Dictionary<ChunkId, Node> shown = new();
    private readonly List<ChunkId> removed = new();
    private readonly List<Chunk> added = new();
    private readonly StandardMaterial3D ground = new() { VertexColorUseAsAlbedo = true };
    private Landform.World untouched;
    private Edits edits;
    private Streamer streamer;

    // Digs a pit at a point of the scene, such as that of a RayCast3D. Save edits.ToBytes() with the game.
    public void Dig(Vector3 at)
    {
        using var pit = Region.Circle(new Point(at.X, at.Z), 2);
        edits.Dig(pit, 1, blend: 2);
        using var world = untouched.WithEdits(edits);
        streamer.SetWorld(world);
    }

    public override void _EnterTree()
    {
        untouched = Landform.World.Preset("island");
        foreach (string warning in untouched.Warnings) GD.PushWarning(warning);
        edits ??= new Edits();
        var chunks = ChunkOptions.Default;
        chunks.Spacing = 2;
        chunks.With |= ChunkParts.Coarse | ChunkParts.Clockwise;
        using var world = untouched.WithEdits(edits);
        using var chunker = new Chunker(world, chunks);
        streamer = new Streamer(chunker, StreamOptions.Default with { MaxAdded = 8 });
    }

    public override void _Process(double delta)
    {
        if (GetViewport().GetCamera3D()?.GlobalPosition is not Vector3 eye) return;
        streamer.Update(new[] { new Vector(eye.X, eye.Y, eye.Z) }, removed, added);
        foreach (ChunkId id in removed)
        {
            shown[id].QueueFree();
            shown.Remove(id);
        }
        foreach (Chunk chunk in added)
        {
            using (chunk) shown.Add(chunk.Info.Id, Show(chunk));
        }
    }

    public override void _ExitTree()
    {
        foreach (Node piece in shown.Values) piece.QueueFree();
        shown.Clear();
        streamer.Dispose();
        untouched.Dispose();
    }

    private MeshInstance3D Show(Chunk chunk)
    {
        var arrays = new Godot.Collections.Array();
        arrays.Resize((int)Mesh.ArrayType.Max);
        arrays[(int)Mesh.ArrayType.Vertex] = MemoryMarshal.Cast<float, Vector3>(chunk.Get(Floats.Positions)).ToArray();
        arrays[(int)Mesh.ArrayType.Normal] = MemoryMarshal.Cast<float, Vector3>(chunk.Get(Floats.Normals)).ToArray();
        arrays[(int)Mesh.ArrayType.Color] = MemoryMarshal.Cast<float, Color>(chunk.Get(Floats.Colors)).ToArray();
        arrays[(int)Mesh.ArrayType.Index] = chunk.Get(Integers.Indices);
        var mesh = new ArrayMesh();
        mesh.AddSurfaceFromArrays(Mesh.PrimitiveType.Triangles, arrays);

        var position = new Vector3((float)chunk.Info.Origin.X, 0, (float)chunk.Info.Origin.Z);
        var piece = new MeshInstance3D { Mesh = mesh, MaterialOverride = ground, Position = position };
        AddChild(piece);
        if (chunk.Info.Id.Level == 0) piece.CreateTrimeshCollision();
        return piece;
    }
}
