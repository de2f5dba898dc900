// Runs each public method of the classes below. There is no test framework, since that would need a package feed.
// .ci/c copies the manual's code and abi.txt into this folder first.
using System;
using System.Linq;
using System.Reflection;

var tests = new[] { typeof(LayerTests), typeof(ManualTests), typeof(GameTests) }
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
foreach (MethodInfo test in tests)
{
    test.Invoke(null, null);
    Expect.That(Kke.Library.ObjectCount == 0, $"{test.Name} leaks nothing");
}
Console.WriteLine($"{tests.Length} tests passed");

internal static class Expect
{
    public static void That(bool holds, string what = "this")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"It is not true that {what}.");
        }
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
    }
}
