// Streams meshes with colliders around a camera, and digs where it is told to. This has never been run in Unity.

using System.Collections.Generic;
using Landform;
using UnityEngine;

public class UnityStreaming : MonoBehaviour
{
    public Transform Viewer;
    // It should show vertex colours.
    public Material Ground;

    private readonly Dictionary<ChunkId, GameObject> shown = new Dictionary<ChunkId, GameObject>();
    private readonly List<ChunkId> removed = new List<ChunkId>();
    private readonly List<Chunk> added = new List<Chunk>();
    private World untouched;
    private Edits edits;
    private Streamer streamer;

    // Digs a pit at a point of the scene, such as that of a RaycastHit. Save edits.ToBytes() with the game.
    public void Dig(Vector3 at)
    {
        using (var pit = Region.Circle(new Point(at.x, -at.z), 2)) edits.Dig(pit, 1, blend: 2);
        using (var world = untouched.WithEdits(edits)) streamer.SetWorld(world);
    }

    private void Start()
    {
        untouched = World.Preset("island");
        foreach (string warning in untouched.Warnings) Debug.LogWarning(warning);
        edits = new Edits();
        var chunks = ChunkOptions.Default;
        chunks.Spacing = 2;
        // Unity's z points north, and it draws the side from which a triangle runs clockwise.
        chunks.With |= ChunkParts.Coarse | ChunkParts.Clockwise;
        var stream = StreamOptions.Default;
        stream.MaxAdded = 8;
        using (var chunker = new Chunker(untouched, chunks)) streamer = new Streamer(chunker, stream);
    }

    private void Update()
    {
        Vector3 eye = Viewer.position;
        streamer.Update(new[] { new Vector(eye.x, eye.y, -eye.z) }, removed, added);
        removed.ForEach(Remove);
        foreach (Chunk chunk in added)
        {
            using (chunk) shown.Add(chunk.Info.Id, Show(chunk));
        }
    }

    private static Vector3[] Mirrored(float[] numbers)
    {
        var vectors = new Vector3[numbers.Length / 3];
        for (int index = 0; index < vectors.Length; index++)
        {
            vectors[index] = new Vector3(numbers[3 * index], numbers[3 * index + 1], -numbers[3 * index + 2]);
        }
        return vectors;
    }

    private GameObject Show(Chunk chunk)
    {
        var mesh = new Mesh
        {
            vertices = Mirrored(chunk.Get(Floats.Positions)),
            normals = Mirrored(chunk.Get(Floats.Normals)),
            colors = System.Runtime.InteropServices.MemoryMarshal.Cast<float, Color>(new System.ReadOnlySpan<float>(chunk.Get(Floats.Colors))).ToArray(),
            triangles = chunk.Get(Integers.Indices),
        };
        var piece = new GameObject("Chunk");
        piece.transform.position = new Vector3((float)chunk.Info.Origin.X, 0, -(float)chunk.Info.Origin.Z);
        piece.AddComponent<MeshFilter>().sharedMesh = mesh;
        piece.AddComponent<MeshRenderer>().sharedMaterial = Ground;
        if (chunk.Info.Id.Level == 0) piece.AddComponent<MeshCollider>().sharedMesh = mesh;
        return piece;
    }

    private void Remove(ChunkId id)
    {
        // A mesh outlives its object.
        Destroy(shown[id].GetComponent<MeshFilter>().sharedMesh);
        Destroy(shown[id]);
        shown.Remove(id);
    }

    private void OnDestroy()
    {
        new List<ChunkId>(shown.Keys).ForEach(Remove);
        streamer?.Dispose();
        edits?.Dispose();
        untouched?.Dispose();
    }
}
