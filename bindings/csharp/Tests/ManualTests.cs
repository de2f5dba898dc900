using System;
using System.Linq;
using Kke;

/// <summary>Runs the code of docs/csharp.md.</summary>
internal static class ManualTests
{
    public static void ThePotBreaks() => Expect.That(FirstProgram.DropAPot() > 1);

    public static void AShotSwingsTheDoor()
    {
        using var world = World.Create();
        using var slab = Shape.CreateCuboid((0.4f, 1, 0.02f));
        Body frame = world.AddBody(new BodyDef(slab) { Motion = Motion.Static, Transform = Transform.At(-0.5f, 0, 0) });
        Body door = world.AddBody(new BodyDef(slab) { Mass = 5, Transform = Transform.At(0.4f, 0, 0) });
        Joint hinge = Doors.Hang(frame, door, (0, 0, 0));
        Doors.Shoot(world, (0.7f, 0, 3), (0, 0, -1));
        for (int step = 0; step < 15; step++)
        {
            world.Step(1f / 60);
        }
        // 5 N s at 0.7 m, against an inertia of 1.067 kg m^2, for a quarter of a second.
        Expect.That(Math.Abs(hinge.State.Position - 0.82f) < 0.03f, $"{hinge.State.Position} rad is about 0.82");
    }

    public static void TheUnityScriptShowsThePiecesOnTheGround()
    {
        using var cube = Mesh.CreateCuboid((0.15f, 0.15f, 0.15f));
        var owner = new UnityEngine.GameObject("Pot");
        owner.transform.position.y = 3;
        owner.AddComponent<UnityEngine.MeshRenderer>();
        owner.AddComponent<UnityEngine.MeshFilter>().sharedMesh = new UnityEngine.Mesh
        {
            vertices = cube.GetPositions().Select(at => new UnityEngine.Vector3(at.X, at.Y, at.Z)).ToArray(),
            triangles = cube.GetIndices().Select(index => (int)index).ToArray(),
        };
        var script = owner.AddComponent<UnityProp>();
        script.Start();
        for (int step = 0; step < 60; step++)
        {
            script.FixedUpdate();
        }

        var pieces = UnityEngine.Object.Alive.OfType<UnityEngine.GameObject>().Where(shown => shown != owner).ToArray();
        Expect.That(pieces.Length > 1 && pieces.All(piece => piece.transform.position.y < 1));
        script.OnDestroy();
        Expect.That(UnityEngine.Object.Alive.Count == 2);
    }

    public static void TheGodotScriptDoesToo()
    {
        using var cube = Mesh.CreateCuboid((0.15f, 0.15f, 0.15f));
        var corners = Enumerable.Reverse(cube.GetIndices()).Select(index => cube.GetPositions()[index]);
        var node = new GodotProp { Position = new(0, 3, 0) };
        node.Mesh.Corners.AddRange(corners.Select(at => new Godot.Vector3(at.X, at.Y, at.Z)));
        node._Ready();
        for (int step = 0; step < 70; step++)
        {
            node._PhysicsProcess(1.0 / 60);
        }
        Expect.That(node.Children.Count > 1 && node.Children.All(piece => piece.Position.Y < 1 && piece.Mesh.Corners.Count > 0));
        node._ExitTree();
    }
}
