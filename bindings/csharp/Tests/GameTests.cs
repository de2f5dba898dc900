using System;
using Kke;

/// <summary>Vehicles, water, ropes, cloth and blades, as a game in C# would use them.</summary>
internal static class GameTests
{
    public static void ACarDrivesAndAPlankFloats()
    {
        using var world = World.Create();
        using Shape ground = Shape.CreateHalfSpace((0, 1, 0)), hull = Shape.CreateCuboid((0.85f, 0.4f, 2.1f));
        using var board = Shape.CreateCuboid((1, 0.05f, 0.2f));
        world.AddBody(new BodyDef(ground) { Motion = Motion.Static });
        Body chassis = world.AddBody(new BodyDef(hull) { Mass = 1400, Transform = At(0, 0.65f, 0) });
        Vehicle car = world.AddVehicle(
            new VehicleDef(chassis) { FrontLeft = (0.78f, -0.32f, 1.35f), RearLeft = (0.78f, -0.32f, -1.35f), Radius = 0.33f });
        var controls = Controls.Default;
        controls.Throttle = 1;
        car.SetControls(controls);
        world.AddWater(new WaterDef(new Aabb { Min = (5, 0, -5), Max = (15, 1, 5) }));
        Body plank = world.AddBody(new BodyDef(board) { Mass = 40, Transform = At(10, 1, 0) });
        Run(world, 120);
        Expect.That(car.State.Speed > 5 && Math.Abs(plank.Transform.Position.Y - 1) < 0.01f);
    }

    public static void ABladeCutsARopeAndACloth()
    {
        using var world = World.Create();
        using var ball = Shape.CreateSphere(0.2f);
        using var slab = Mesh.CreateCuboid((0.5f, 0.5f, 0.01f));
        Body load = world.AddBody(new BodyDef(ball) { Mass = 80, Transform = At(3, -2.2f, 0) });
        var def = RopeDef.Default;
        def.Ties = new[] { TieAt(3, 1), TieAt(3, -2, load) };
        Rope rope = world.AddRope(def);
        Body cloth = world.AddCloth(new ClothDef(slab) { Ties = new[] { TieAt(-0.5f, 0.5f), TieAt(0.5f, 0.5f) } });
        Run(world, 20);
        Expect.That(Math.Abs(rope.State.Tension - 792) < 10 && cloth.Bounds.Min.Y > -0.6f);
        var blade = Blade.Default;
        (blade.Point, blade.Normal) = (new Vec3(0, 0.07f, 0), new Vec3(0, 1, 0));
        Expect.That(world.CutAll(blade) == 2);
        Run(world, 60);
        Expect.That(load.Transform.Position.Y < -6 && cloth.Bounds.Min.Y < -1);
    }

    private static Transform At(float x, float y, float z) => new Transform((x, y, z), Transform.Identity.Rotation);

    private static Tie TieAt(float x, float y, Body body = default) =>
        new Tie { Body = body, Bounds = new Aabb { Min = (x, y, 0), Max = (x, y, 0) } };

    private static void Run(World world, int steps)
    {
        for (int step = 0; step < steps; step++)
        {
            world.Step(1 / 60f);
        }
    }
}
