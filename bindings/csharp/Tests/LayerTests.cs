using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using Kke;

/// <summary>Each way in which a value crosses. What the functions then do is tested in C.</summary>
internal static class LayerTests
{
    private static readonly Assembly s_library = typeof(World).Assembly;

    public static void EveryImportIsInTheNativeLibrary() => Marshal.PrelinkAll(s_library.GetType("Kke.NativeMethods")!);

    public static void EveryStructIsLaidOutAsInC()
    {
        string[][] structs = File.ReadLines("abi.txt").Select(line => line.Split(' '))
            .Where(words => words[1].StartsWith("bytes=", StringComparison.Ordinal)).ToArray();
        Expect.That(structs.Length > 100);
        foreach (string[] words in structs)
        {
            string name = words[0].EndsWith("Id", StringComparison.Ordinal) ? words[0][..^2] : words[0];
            Type type = s_library.GetType($"Kke.Raw{name}") ?? s_library.GetType($"Kke.{name}")!;
            var offsets = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .Where(field => field.Name != "_reserved").Select(field => $"{Marshal.OffsetOf(type, field.Name)}");
            Expect.That(words[1] == $"bytes={Marshal.SizeOf(type)}", $"{name} has C's size");
            Expect.That(offsets.SequenceEqual(words[2..].Select(fact => fact.Split('@')[1])), $"{name} has C's offsets");
        }
    }

    public static void MistakesThrowAndNameTheirCause()
    {
        var world = World.Create();
        using var ball = Shape.CreateSphere(1);
        Body body = world.AddBody(new BodyDef(ball));
        var error = Expect.Throws<KkeException>(() => body.ApplyImpulse((0, float.NaN, 0)));
        Expect.That(error.Status == Status.NotFinite && error.Message.EndsWith("impulse.y is NaN", StringComparison.Ordinal));
        Expect.That(Expect.Throws<KkeException>(() => world.Budgets = new Budgets()).Status == Status.Size);
        Expect.That(Expect.Throws<KkeException>(() => world.AddProp(default)).Status == Status.Size);
        Expect.That(Expect.Throws<KkeException>(() => default(Body).Wake()).Status == Status.Null);
        Expect.That(Expect.Throws<KkeException>(() => Model.Open(null!)).Status == Status.Null);
        Expect.Throws<ArgumentException>(() => Model.Open("a\0.obj"));
        Expect.Throws<ArgumentException>(() => world.GetBodies(Span<Body>.Empty));

        world.Dispose();
        world.Dispose();
        Expect.That(!body.IsValid && Expect.Throws<KkeException>(body.Wake).Status == Status.Stale);
    }

    public static void PropertiesFlagsAndNullablesGoBothWays()
    {
        using var world = World.Create();
        Budgets budgets = world.Budgets;
        Expect.That(budgets.Rubble == 800 && budgets.Viewer == null && world.RigidSettings.Sleep);
        budgets.Viewer = (1, 2, 3);
        world.Budgets = budgets;
        Expect.That(world.Budgets.Viewer?.Z == 3);

        using var ball = Shape.CreateSphere(1);
        Body body = world.AddBody(new BodyDef(ball) { UserData = ulong.MaxValue, Mass = 2 });
        body.SetLockedAxes(new LockedAxes(new Axes(false, true, false), default));
        body.Velocity = new Velocity(6, 0, 0);
        world.Step(0.5f);
        Expect.That(body.UserData == ulong.MaxValue && body.MassProperties.Mass == 2);
        Expect.That(Math.Abs(body.Transform.Position.X - 3) < 1e-4 && body.Transform.Position.Y == 0);

        using var clone = world.Clone();
        body.Remove();
        Expect.That(body.In(clone).IsValid && body.In(clone) != body && body.In(clone) == clone.GetBodies().Single());
    }

    public static void TextAndNestedArraysCross()
    {
        const string obj = "mtllib é.mtl\no Größe\nusemtl Grün\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
        ModelFile[] files = { new("other.txt", new byte[3]), new("é.mtl", Encoding.UTF8.GetBytes("newmtl Grün\nKd 0 1 0")) };
        using var model = Model.Read("sail.obj", Encoding.UTF8.GetBytes(obj), files);
        Expect.That(model.GetPartName(0) == "Größe" && model.GetWarnings() == "" && model.GetMaterials()[0].Color.X == 0);

        using var mesh = Mesh.CreateCuboid((0.2f, 0.2f, 0.2f));
        SlotDef slot = SlotDef.Default;
        slot.Name = "Glass";
        using var asset = mesh.Bake(new BakeOptions(Kind.Wood) { Slots = new[] { slot } });
        Expect.That(asset.Info.Kind == Kind.Glass);
    }

    public static void APoseIsChangedInPlace()
    {
        BoneDef[] bones = { new("hips", -1, BoneTransform.At(0, 1, 0)), new("tail", 0, BoneTransform.At(0, 0, -0.2f)) };
        using var skeleton = Skeleton.Create(bones);
        using var setup = RigSetup.Create();
        setup.AddChain(new ChainDef(1));
        using var rig = Rig.Create(skeleton, setup);
        Span<BoneTransform> pose = stackalloc BoneTransform[2];
        for (int frame = 0; frame < 6; frame++)
        {
            rig.Update(skeleton.GetRest(pose), new Placement(Transform.At(0, 0.01f * frame * frame, 0)), 1f / 60);
        }
        Expect.That(Math.Abs(pose[1].Rotation.X) > 0.01f);
    }

    public static void ASteadyFrameMakesNoGarbage()
    {
        using var world = World.Create();
        using var ball = Shape.CreateSphere(1);
        Filter filter = Filter.Default;
        filter.Ignore = new[] { world.AddBody(new BodyDef(ball)) };
        BodyPose[] poses = Array.Empty<BodyPose>();
        long allocated = 0;
        for (int frame = 0; frame < 10; frame++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            world.Step(1f / 60);
            Expect.That(world.GetMovedBodies(1, ref poses).Length == 1);
            Expect.That(!world.Raycast(new Ray((0, 5, 0), (0, -1, 0)), filter).Found);
            allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Expect.That(allocated == 0);
    }
}
