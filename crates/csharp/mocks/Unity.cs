// Runs the samples for Unity against mocks of the few classes that they use.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

internal static class UnityTest
{
    private static void Send(object sample, string message) =>
        sample.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(sample, null);

    private static void Main()
    {
        FillsATerrain();
        StreamsAndDigs();
    }

    private static void StreamsAndDigs()
    {
        float ground = Landform.World.Preset("island").HeightAt(128, 256);
        var sample = new UnityStreaming { Viewer = new Transform { position = new Vector3(130, ground, -258) } };
        Send(sample, "Start");
        foreach (float expected in new[] { ground, ground - 1 })
        {
            Mesh mesh = null;
            for (var end = DateTime.Now.AddMinutes(2); mesh == null || Math.Abs(mesh.vertices[0].y - expected) > 1e-3; System.Threading.Thread.Sleep(1))
            {
                if (DateTime.Now > end) throw new InvalidOperationException("No collider has the height " + expected);
                Send(sample, "Update");
                mesh = GameObject.All.Find(own => own.transform.position.Equals(new Vector3(128, 0, -256)))?.GetComponent<MeshCollider>()?.sharedMesh;
            }
            // Unity draws the side from which a triangle runs clockwise, and its z points north.
            Vector3 a = mesh.vertices[mesh.triangles[0]], b = mesh.vertices[mesh.triangles[1]], c = mesh.vertices[mesh.triangles[2]];
            if ((b.x - a.x) * (c.z - a.z) >= (b.z - a.z) * (c.x - a.x)) throw new InvalidOperationException("The ground faces down");
            sample.Dig(new Vector3(128, 0, -256));
        }
        Send(sample, "OnDestroy");
        if (GameObject.All.Count > 0) throw new InvalidOperationException("Chunks are left");
    }

    private static void FillsATerrain()
    {
        var asset = new TerrainData { heightmapResolution = 33 };
        var terrain = new Terrain { terrainData = asset };
        var collider = new TerrainCollider { terrainData = asset };
        var sample = new UnityTerrain { Components = { terrain, collider } };
        Send(sample, "Start");

        if (asset.heightmapResolution != 33 || asset.Heights != null) throw new InvalidOperationException("The asset was changed");
        if (collider.terrainData != terrain.terrainData) throw new InvalidOperationException("The collider has other data");
        if (!terrain.terrainData.Heights.Cast<float>().Any(height => height > 0.3)) throw new InvalidOperationException("There is no land");
    }
}

namespace UnityEngine
{
    public class MonoBehaviour
    {
        public readonly List<object> Components = new List<object>();
        public readonly Transform transform = new Transform();

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

        public bool TryGetComponent<T>(out T found) => (found = GetComponent<T>()) != null;

        public static void Destroy(object thing) => GameObject.All.Remove(thing as GameObject);
    }

    public class GameObject : MonoBehaviour
    {
        public static readonly List<GameObject> All = new List<GameObject>();

        public GameObject(string name) { All.Add(this); }

        public T AddComponent<T>() where T : new()
        {
            Components.Add(new T());
            return GetComponent<T>();
        }
    }

    public class Mesh
    {
        public Vector3[] vertices, normals;
        public Color[] colors;
        public int[] triangles;
    }

    public class MeshFilter { public Mesh sharedMesh; }

    public class MeshCollider { public Mesh sharedMesh; }

    public class MeshRenderer { public Material sharedMaterial; }

    public class Material { }

    public struct Color { public float r, g, b, a; }

    public class TerrainData
    {
        public int heightmapResolution;
        public Vector3 size;
        public object[] terrainLayers;
        public float[,] Heights;

        public void SetHeights(int x, int y, float[,] heights) => Heights = heights;
    }

    public class Terrain { public TerrainData terrainData; }

    public class TerrainCollider { public TerrainData terrainData; }

    public class Transform { public Vector3 position; }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }

    public static class Debug { public static void LogWarning(string message) => Console.WriteLine(message); }
}
