// As much of Unity's API as the manual's script uses.
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public static class Time
    {
        public const float fixedDeltaTime = 0.02f;
    }

    public class Object
    {
        public static readonly HashSet<Object> Alive = new();
        public string name = "";
        public Object() => Alive.Add(this);
        public static void Destroy(Object gone) => Alive.Remove(gone);
    }

    public class Material : Object { }

    public class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices = { }, normals = { };
        public Vector2[] uv = { };
        public int[] triangles = { };
        public int subMeshCount;
        public void SetTriangles(int[] more, int submesh) => triangles = triangles.Concat(more).ToArray();
    }

    public class Transform
    {
        public Vector3 position, lossyScale = new(1, 1, 1);
        public Quaternion rotation = new(0, 0, 0, 1);
        public void SetPositionAndRotation(Vector3 at, Quaternion turn) => (position, rotation) = (at, turn);
    }

    public class GameObject : Object
    {
        private readonly List<Component> _components = new();
        public readonly Transform transform = new();
        public GameObject(string name) => this.name = name;
        public T GetComponent<T>() => _components.OfType<T>().First();

        public T AddComponent<T>() where T : Component, new()
        {
            _components.Add(new T { gameObject = this });
            return GetComponent<T>();
        }
    }

    public class Component
    {
        public GameObject gameObject = null!;
        public Transform transform => gameObject.transform;
        public string name => gameObject.name;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public static void Destroy(Object gone) => Object.Destroy(gone);
    }

    public class MonoBehaviour : Component { }

    public class MeshFilter : Component
    {
        public Mesh sharedMesh = null!;
    }

    public class MeshRenderer : Component
    {
        public bool enabled = true;
        public Material?[] sharedMaterials = { };
    }
}
