// As much of Godot's API as the manual's script uses.
using System;
using System.Collections.Generic;

namespace Godot
{
    public record Vector3(float X, float Y, float Z);

    public record Quaternion(float X, float Y, float Z, float W);

    public class Mesh
    {
        public enum PrimitiveType { Triangles }

        public readonly List<Vector3> Corners = new();
        public Vector3[] GetFaces() => Corners.ToArray();
    }

    public sealed class SurfaceTool : IDisposable
    {
        private readonly Mesh _mesh = new();
        public void Begin(Mesh.PrimitiveType type) { }
        public void SetSmoothGroup(uint group) { }
        public void AddVertex(Vector3 corner) => _mesh.Corners.Add(corner);
        public void GenerateNormals() { }
        public Mesh Commit() => _mesh;
        public void Dispose() { }
    }

    public class MeshInstance3D
    {
        private MeshInstance3D? _parent;
        public readonly List<MeshInstance3D> Children = new();
        public Mesh Mesh { get; set; } = new();
        public bool TopLevel { get; set; }
        public Vector3 Position { get; set; } = new(0, 0, 0);
        public Vector3 GlobalPosition => Position;
        public Quaternion Quaternion { get; set; } = new(0, 0, 0, 1);
        public virtual void _Ready() { }
        public virtual void _PhysicsProcess(double delta) { }
        public virtual void _ExitTree() { }
        public void QueueFree() => _parent?.Children.Remove(this);

        public void AddChild(MeshInstance3D child)
        {
            child._parent = this;
            Children.Add(child);
        }
    }
}
