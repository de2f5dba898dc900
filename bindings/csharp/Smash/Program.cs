// Throws a ball at a stone wall, saves in the middle of the break, loads, and goes on.
using System;
using Kke;

using var world = World.Create();
using var plane = Shape.CreateHalfSpace((0, 1, 0));
world.AddBody(new BodyDef(plane) { Motion = Motion.Static });

using var mesh = Mesh.CreateCuboid((0.1f, 0.8f, 0.8f));
using var wall = mesh.Bake(new BakeOptions(Kind.Stone) { ChunkScale = 0.6f });
world.AddProp(new PropDef(wall) { Transform = Transform.At(0, 0.8f, 0), ArmAfter = 0 });

using var sphere = Shape.CreateSphere(0.2f);
world.AddBody(new BodyDef(sphere)
{
    Material = Material.FromPreset(Preset.Steel),
    Transform = Transform.At(-2, 0.9f, 0.1f),
    Velocity = new Velocity(30, 0, 0),
});
Run(world, 10);

byte[] saved = world.Save();
using var loaded = World.Load(saved);
Run(loaded, 50);
Console.WriteLine($"{loaded.GetPieces().Length} pieces, file {BitConverter.ToUInt32(saved, 16):x8}, state {loaded.StateHash:x16}");

static void Run(World world, int steps)
{
    for (int step = 0; step < steps; step++)
    {
        world.Step(1f / 60);
    }
}
