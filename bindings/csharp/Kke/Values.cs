// Shorter ways to write the commonest values. For arithmetic, use your engine's vectors or System.Numerics.
#nullable enable
using System;
using System.Numerics;

namespace Kke
{
    public partial struct Vec3
    {
        /// <summary>Lets a vector be written as <c>(0, 1, 0)</c>.</summary>
        public static implicit operator Vec3((float X, float Y, float Z) parts) => new(parts.X, parts.Y, parts.Z);

        /// <summary>The same three numbers.</summary>
        public static implicit operator Vec3(Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>The same three numbers.</summary>
        public static implicit operator Vector3(Vec3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        /// <summary>No turn at all. The default, which is all zeros, is not a rotation.</summary>
        public static Quat Identity => new(0, 0, 0, 1);

        /// <summary>The same four numbers.</summary>
        public static implicit operator Quat(Quaternion turn) => new(turn.X, turn.Y, turn.Z, turn.W);

        /// <summary>The same four numbers.</summary>
        public static implicit operator Quaternion(Quat turn) => new(turn.X, turn.Y, turn.Z, turn.W);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    public partial struct Transform
    {
        /// <summary>Leaves everything where it is.</summary>
        public static Transform Identity => At(0, 0, 0);

        /// <summary>Moved, but not turned.</summary>
        public static Transform At(float x, float y, float z) => new((x, y, z), Quat.Identity);
    }

    public partial struct Velocity
    {
        /// <summary>Moving, but not spinning.</summary>
        public Velocity(float x, float y, float z) : this((x, y, z), default) { }
    }

    public partial struct Groups
    {
        /// <summary>In every group, and meets every group.</summary>
        public static Groups All => new(uint.MaxValue, uint.MaxValue);
    }

    public partial struct BoneTransform
    {
        /// <summary>Moved, but neither turned nor scaled.</summary>
        public static BoneTransform At(float x, float y, float z) => new((x, y, z), Quat.Identity, (1, 1, 1));
    }
}
