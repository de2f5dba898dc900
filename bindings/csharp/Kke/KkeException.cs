#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Kke
{
    /// <summary>A call was refused, and has changed nothing.</summary>
    public sealed class KkeException : Exception
    {
        private KkeException(Status status, string? message) : base(message) => Status = status;

        /// <summary>The sort of fault. The message has its cause.</summary>
        public Status Status { get; }

        internal static unsafe void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new KkeException(status, Marshal.PtrToStringUTF8((IntPtr)NativeMethods.kke_last_error()));
            }
        }

        /// <summary>A buffer that is too small is left to the caller, who may have a larger one.</summary>
        internal static void CheckList(Status status) => Check(status == Status.Capacity ? Status.Ok : status);
    }
}
